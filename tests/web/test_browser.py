"""The page in real Chromium."""

import shutil

import pytest
from live_server import Client, LiveServer
from toy_treebank import treebank

import jufa
from jufa.formats import format_sentence, read_sentences
from jufa.workbench.people import People

playwright = pytest.importorskip("playwright.sync_api", reason='needs pip install ".[test-web]"')
expect = playwright.expect
expect.set_options(timeout=30_000)

OFFLINE = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
LONG = (
    "为了让更多居民在家门口就能看上病，市政府去年决定在十二个社区新建卫生服务中心，并从三家大医院抽调有经验"
    "的医生轮流坐诊，这项措施不仅缩短了患者排队等候的时间，也使基层医生的诊疗水平得到了明显提高。"
)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=OFFLINE.split())


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("projects")) as server:
        yield server
    assert server.log == ""


@pytest.fixture
def visit(browser, server):
    """A new person's window at laptop size. Script errors and calls elsewhere fail the test."""
    faults, contexts = [], []

    def visit(path="", person=None, locale="en-US", url=server.url):
        contexts.append(browser.new_context(viewport={"width": 1366, "height": 680}, locale=locale))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: error.name == "Refusal" or faults.append(error))
        page.on("request", lambda request: url[:-1] in request.url or faults.append(request.url))
        page.goto(f"{url}#/{path}")
        if person:
            page.locator("dialog input").press_sequentially(f"{person}\n")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def cell(page, word, name):
    return page.locator(f'.token[data-word="{word}"] .{name}')


def words(page):
    return page.locator(".token .word")


def arc(page, word, head):
    return page.locator(f'.arc[data-word="{word}"][data-head="{head}"]')


def downloaded(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def finish(page, number):
    expect(page.locator(".toolbar > b")).to_have_text(f"#{number}")
    page.keyboard.press("Control+Enter")


def test_from_import_to_retraining(visit, tmp_path):
    source = tmp_path / "books.conllu"
    source.write_text("".join(map(format_sentence, treebank()[:10])), "gb18030")
    lin = visit("projects", "Lin")
    lin.get_by_label("Name").fill("书房")
    lin.keyboard.press("Enter")
    lin.get_by_label("A file of").set_input_files(source)
    lin.get_by_label("Queue").select_option("file")
    lin.get_by_role("button", name="Import").click()
    expect(lin.locator(".job")).to_contain_text("Sentences imported: 10.")
    lin.keyboard.press("Enter")

    # The first pass, by keyboard alone and typed ahead of the server: 我 买 书 。
    expect(words(lin)).to_have_count(4)
    lin.keyboard.type("2jtverb\nr")
    expect(words(lin)).to_have_text(["我", "买书", "。"])
    lin.keyboard.type("sr3h2\nlobl:x\nzzytpropn\n")
    expect(cell(lin, 3, "tag")).to_have_text("PROPN")
    expect(arc(lin, 3, 2)).to_have_count(1)
    expect(lin.locator(".history li").nth(4)).to_contain_text("Lin labelled 书 obl:x")
    lin.keyboard.type("lobj\n2tverb\nlnsubj\n")
    expect(lin.locator(".faults")).to_contain_text("root's label")
    expect(lin.get_by_role("button", name="Finish")).to_be_disabled()
    finish(lin, 1)
    expect(lin.locator("#toast")).to_contain_text("Correct the faults")
    lin.keyboard.type("z")
    for number in range(1, 11):
        finish(lin, number)
    expect(lin.locator(".empty")).to_contain_text("No sentence is waiting")
    lin.get_by_role("link", name="Second pass").click()
    expect(lin.locator(".empty")).to_contain_text("for someone else")

    # The second pass, in Chinese and by mouse.
    wu = visit("projects/书房/next/second", "吴", "zh-CN")
    expect(cell(wu, 3, "tag.changed")).to_have_text("PROPN")
    expect(wu.locator(".changes")).to_contain_text("词性 书 NOUN → PROPN")
    wu.get_by_role("button", name="退回").click()
    wu.locator("dialog input").press_sequentially(f"{MARKUP}\n")
    expect(words(wu)).to_have_text(["我", "也", "买", "新", "书"])
    wu.locator(".line .join").nth(3).click()
    expect(cell(wu, 4, "word")).to_have_text("新书")
    wu.locator(".line .split").click()
    expect(words(wu)).to_have_count(5)
    cell(wu, 2, "word").drag_to(cell(wu, 4, "word"))
    expect(arc(wu, 2, 4)).to_have_count(1)
    wu.get_by_role("button", name="中心词").click()
    cell(wu, 3, "word").click()
    expect(arc(wu, 2, 3)).to_have_count(1)
    cell(wu, 1, "label").click()
    wu.get_by_role("option", name="dislocated").click()
    expect(cell(wu, 1, "label")).to_have_text("dislocated")
    wu.get_by_role("button", name="完成二校").click()
    finish(wu, 3)

    lin.get_by_role("link", name="First pass").click()
    expect(lin.locator(".notice")).to_have_text(f"吴 sent this back: {MARKUP}")
    lin.keyboard.type("3tnoun\n")
    finish(lin, 1)
    expect(lin.locator(".empty")).to_be_visible()
    wu.get_by_role("link", name="二校", exact=True).click()
    finish(wu, 1)
    expect(wu.locator(".toolbar > b")).to_have_text("#4")

    lin.get_by_role("link", name="书房").click()
    expect(lin.locator(".counts b")).to_have_text(["3", "7", "0", "0", "0"])
    expect(lin.locator(".corrections")).to_contain_text("label nsubj → dislocated")
    first, second = (
        list(read_sentences(downloaded(lin, label, tmp_path)))
        for label in ("First pass", "Second pass")
    )
    assert (
        [s.text for s in first[:3]] == [s.text for s in second] == [s.text for s in treebank()[:3]]
    )
    assert (first[0].upos[2], second[0].upos[2]) == ("PROPN", "NOUN")
    assert (first[1].deprels[0], second[1].deprels[0]) == ("nsubj", "dislocated")
    lin.get_by_role("button", name="Retrain").click()
    expect(lin.locator(".curve .las circle")).to_have_count(4, timeout=180_000)
    expect(lin.locator(".job")).to_contain_text("The new model")

    lin.get_by_role("link", name="Sentences").click()
    lin.get_by_label("Text to find").press_sequentially("报纸\n")
    expect(lin.locator("tbody tr")).to_have_count(4)


def test_a_long_sentence_an_input_method_and_a_conflict(visit, server):
    other = Client(server, "Wu")
    other.new_project("long", LONG)
    page = visit("projects/long/sentence/1", "Lin")
    expect(cell(page, 55, "word")).to_be_visible()
    assert max(words(page).evaluate_all("w => w.map(n => n.getBoundingClientRect().right)")) < 1366

    # With a Chinese input method on, a browser may report only where the key is.
    for code in "Digit3", "KeyT", "KeyS", "KeyY", "KeyM", "Enter":
        page.dispatch_event(".editor", "keydown", {"key": "Process", "code": code})
    expect(cell(page, 3, "tag")).to_have_text("SYM")

    seen = other.call("GET", path := "projects/long/sentences/1")["revision"]
    other.call("POST", f"{path}/edit", {"revision": seen, "kind": "tag", "word": 3, "value": "X"})
    page.keyboard.type("tnum\n")
    expect(page.locator("#toast")).to_contain_text("was not saved")
    expect(cell(page, 3, "tag")).to_have_text("X")


def test_sentences_are_joined_and_split_and_refusals_are_in_chinese(visit, server):
    Client(server).new_project("ends", "我们\n喜欢音乐。")
    page = visit("projects/ends/sentence/2", "林", "zh-CN")
    page.get_by_role("button", name="并上句").click()
    expect(page.locator("dialog")).to_contain_text("我们")
    page.keyboard.press("Enter")
    expect(page.locator(".line")).to_have_text("我们喜欢音乐。")
    page.keyboard.type("2e")
    expect(page.locator(".line")).to_have_text("我们喜欢")
    page.reload()
    expect(page.locator(".line")).to_have_text("我们喜欢")
    page.keyboard.type("zz")
    expect(page.locator(".toolbar > b")).to_have_text("#1")
    page.keyboard.type("tzzz\n")
    expect(page.locator("#toast")).to_have_text("本体系中没有这个词性。")

    page.get_by_role("link", name="导入").click()
    page.locator("[type=file]").set_input_files({"name": "空.txt", "mimeType": "", "buffer": b"\n"})
    page.get_by_role("button", name="导入").click()
    expect(page.locator(".job")).to_contain_text("空.txt：没有可导入的文本")


def test_the_playground_explains_exports_and_keeps_text_as_text(visit, tmp_path):
    page, text = visit(), f"我喜欢音乐。{MARKUP}"
    expect(words(page).first).to_be_visible()
    page.get_by_label("Chinese text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(words(page)).to_have_text(jufa.cut(text))
    expect(page.locator("main img")).to_have_count(0)
    expect(page.locator(".tree .doubtful").first).to_be_attached()
    conllu = downloaded(page, "Export CoNLL-U", tmp_path)
    assert conllu.read_text("utf-8") == jufa.parse(text).to_conllu()
    assert downloaded(page, "Export SVG", tmp_path).read_text("utf-8").startswith("<svg")
    words(page).first.hover()
    expect(page.locator(".about")).to_contain_text("nsubj subject")
    page.get_by_role("button", name="中文").click()
    page.get_by_role("button", name="English").wait_for()
    words(page).first.hover()
    expect(page.locator(".about")).to_contain_text("nsubj 主语")


def test_a_shared_server_asks_for_a_token(visit, tmp_path):
    token = People(tmp_path).add("林")
    with LiveServer(tmp_path, "--allow-host", "trees.example") as shared:
        page = visit("projects", "a guess", url=shared.url)
        expect(page.locator("dialog")).to_contain_text("not accepted")
        page.locator("dialog input").press_sequentially(f"{token}\n")
        expect(page.locator("#person")).to_have_text("林")

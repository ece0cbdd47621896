import subprocess
import sys

from jufa.cli.commands import COMMANDS


def test_help_lists_every_command(run):
    listed = run("--help").out.partition("Commands:")[2]
    assert [line.split()[0] for line in listed.strip().splitlines()] == list(COMMANDS)
    assert "select" in run("treebank", "--help").out


def test_a_misspelt_command_is_a_bad_call(run):
    result = run("prase")
    assert (result.status, "No such command 'prase'" in result.err) == (2, True)


def test_a_call_imports_no_other_command():
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import jufa.__main__"
    call = [sys.executable, "-c", code, "cut"]
    modules = subprocess.run(call, input="a b", capture_output=True, text=True, check=True).stdout
    commands = {f"jufa.cli.{source.module}" for source in COMMANDS.values()}
    assert (commands | {"rich", "scipy"}) & set(modules.split()) == {"jufa.cli.analyse"}

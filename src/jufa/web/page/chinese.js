// The Chinese for each phrase that the page passes to `t`.

export const CHINESE = {
  // Everywhere
  Playground: "试用", Projects: "项目", "First pass": "一校", "Second pass": "二校",
  Sentences: "句子", Sentence: "句子", Import: "导入", Dashboard: "项目概览",
  "Sign out": "退出登录", "Change person": "切换用户", Cancel: "取消", Close: "关闭",
  word: "分词", tag: "词性", head: "中心词", label: "关系", root: "根", model: "模型",
  "To proofread": "待一校", "Sent back": "已退回", "To review": "待二校", Done: "已完成",
  "Set aside": "搁置",

  // Signing in
  "Your name": "你的名字", Continue: "继续", "Your token": "你的令牌", "Sign in": "登录",
  "Each revision is kept under its author's name.": "每次修改都会记在修改者名下。",
  "Whoever runs this server gives each person a token.": "请向服务器的管理者索取个人令牌。",
  "That token was not accepted.": "令牌无效。",
  "Reload the page to sign in.": "请刷新页面后登录。",

  // The playground
  "Chinese text": "中文文本", Parse: "分析", "Export CoNLL-U": "导出 CoNLL-U", "Export SVG": "导出 SVG",
  Amber: "黄色",
  " marks what the model doubts. Point at a word to have it explained.":
    "表示模型没有把握。指向一个词可查看说明。",
  "Paste at most {most} characters.": "最多可粘贴 {most} 个字符。",

  // Projects and importing
  Name: "名称", Scheme: "标注体系", "Scheme file": "体系文件", "New project": "新建项目", Create: "创建",
  "Peking University Multi-view Treebank (PMT)": "北京大学多视图树库（PMT）",
  "My own, from a file": "自定义（从文件读取）",
  "Pre-annotate with": "预标注模型", "The default model": "默认模型",
  "A project is a treebank in the making. Each sentence is parsed by a model, proofread by one person and reviewed by another.":
    "一个项目就是一个在建的树库。每个句子先由模型分析，再由一人一校、另一人二校。",
  "A file of up to {megabytes} MB": "文件（不超过 {megabytes} MB）",
  "A file can have {megabytes} MB. Import it in parts.": "文件不能超过 {megabytes} MB，请分批导入。",
  "Or paste it here": "或粘贴到这里",
  "Either choose a file or paste text.": "请选择文件或粘贴文本，二者取一。",
  Format: "格式", "Raw text, CoNLL-U or word/tag": "生文本、CoNLL-U 或词/词性", "Words apart by spaces": "以空格分词",
  "word/tag": "词/词性",
  "Of its annotation, keep": "保留已有标注", Everything: "全部", "Words and tags": "分词和词性",
  Words: "分词", Tags: "词性",
  Queue: "排队顺序", "Most useful first": "最有用的在前", "As in the file": "按文件顺序",
  Encoding: "编码", Detect: "自动识别", "Start the first pass": "开始一校",
  Starting: "正在启动", Reading: "正在读取", "Finding the most useful sentences": "正在挑选最有用的句子",
  "Pre-annotating": "正在预标注", Saving: "正在保存", Training: "正在训练", Stop: "停止", "Stopped.": "已停止。",
  "Sentences imported: {added}. Repeats left out: {repeats}.": "已导入 {added} 句，略去重复的 {repeats} 句。",

  // The list of sentences
  "Every stage": "所有阶段", Stage: "阶段", "Text to find": "要查找的文字", Find: "查找",
  Previous: "上一页", Next: "下一页",
  "Page {page} of {pages} · {total} in all": "第 {page}/{pages} 页 · 共 {total} 句",

  // The editor
  "No sentence is waiting for a first pass.": "没有待一校的句子。",
  "No sentence is waiting for your second pass. Your own first passes are for someone else.":
    "没有等你二校的句子。你一校过的句子要由别人二校。",
  "The second pass is for another person than the first.": "二校须由一校者以外的人来做。",
  "first pass: {name}": "一校：{name}", "second pass: {name}": "二校：{name}",
  Undo: "撤销", Redo: "重做", "Send back": "退回", Reopen: "重新打开", Skip: "跳过",
  "Next sentence": "下一句", "Finish first pass": "完成一校", "Finish second pass": "完成二校", Keys: "快捷键",
  Accept: "确认", Tag: "词性", Head: "中心词", Label: "关系", Root: "设为根", Split: "切分", Join: "合并",
  Free: "解除固定", "End sentence": "在此断句", "+ Previous": "并上句", "+ Next": "并下句",
  "Join sentences": "合并句子", Replaced: "已被取代",
  "The new sentence keeps what is fixed, and needs both passes.": "新句子保留已固定的标注，但要重新经过一校和二校。",
  "This sentence was split or joined.": "这个句子已被断开或合并。",
  doubtful: "没把握", fixed: "已固定", "just re-parsed": "刚被重新分析", changed: "改动过",
  "Split here": "在此切分", "Join these words": "合并这两个词",
  "Type letters or a number, then Enter": "键入字母或序号，再按回车",
  "Head of {text}: click it, or use the arrows or its number and then Enter. 0 is the root.":
    "“{text}”的中心词：点击它，或用方向键、序号选定后按回车。0 表示根。",
  "{left} | {right}: move with the arrows or a number, then Enter.":
    "{left} | {right}：用方向键或数字选定位置，再按回车。",
  "{author} sent this back: {note}": "{author} 退回了这个句子：{note}",
  "{holder} has this sentence open too.": "{holder} 也打开了这个句子。",
  "Sentence {id} is saved. Go back in the browser to see it again.": "第 {id} 句已保存。浏览器后退可再查看。",
  "It leaves the queue, the exports and training. You may say why.": "搁置的句子不再排队，也不用于导出和训练。可以写明原因。",
  "Say what needs another look.": "请写明需要再看的地方。",
  "Changed in the first pass": "一校的改动", "Changed since the first pass": "一校之后的改动",
  Faults: "错误",
  "has no head": "没有中心词", "has a head outside the sentence": "的中心词不在句内",
  "is its own head": "以自己为中心词", "is in a cycle": "处在环中", "is a second root": "是多余的根",
  "needs a tag": "缺少词性", "has a tag that the scheme lacks": "的词性不在本体系中",
  "needs a label": "缺少关系", "has a label that the scheme lacks": "的关系不在本体系中",
  "must have the root's label if it is the root, and only then": "是根时才可以、也必须用根的关系",
  History: "历史", Restore: "恢复",
  imported: "导入", "pre-annotated": "预标注", split: "切分", joined: "合并", tagged: "改词性",
  attached: "改中心词", labelled: "改关系", accepted: "确认", freed: "解除固定", undid: "撤销",
  redid: "重做", restored: "恢复", finished: "完成", "sent back": "退回", "set aside": "搁置",
  reopened: "重新打开", "split the sentence": "断句", "joined sentences": "合并句子",

  // Keys
  Key: "按键", Mouse: "鼠标",
  "Move between words; or type a word's number": "在词间移动；也可键入词的序号",
  "Click a word": "点击词",
  "Next doubtful, changed or faulty word; Shift goes back": "下一个没把握、改动过或有错的词；加 Shift 向前找",
  "Accept this word as it is, and go on": "确认这个词，并移到下一个",
  "Tag: type a few letters or its number, then Enter": "词性：键入几个字母或序号，再按回车",
  "Click the tag": "点击词性",
  "Label: the same": "关系：同上",
  "Click the label": "点击关系",
  "Head: arrows or its number, then Enter": "中心词：用方向键或序号选定，再按回车",
  "Drag the word onto its head": "把词拖到它的中心词上",
  "Make this word the root": "把这个词设为根",
  "Split; in a longer word, choose the place, then Enter": "切分；较长的词先选位置，再按回车",
  "Click inside a word in the top line": "在上方原句中点击词内的字间",
  "Join to the next word; with Shift, to the one before": "与后一个词合并；加 Shift 与前一个词合并",
  "Click between words in the top line": "在上方原句中点击两词之间",
  "End the sentence after this word": "在这个词之后断句",
  "Join the next sentence of the text; with Shift, the one before": "与原文的下一句合并；加 Shift 与上一句合并",
  "Give this word back to the parser": "把这个词交还给模型分析",
  "Undo and redo": "撤销、重做",
  "Finish this pass, and take the next sentence": "完成本次校对，并取下一句",
  "Skip; set aside; send back; reopen": "跳过、搁置、退回、重新打开",
  "Cancel a choice": "取消选择",

  // The dashboard
  Progress: "进度", Person: "人员", "First passes": "一校句数", "Second passes": "二校句数",
  Agreement: "一致率", "Draft and first pass": "初稿与一校", "First and second pass": "一校与二校",
  "In percent, over the last {most} sentences of each pass.": "百分比，按每一校最近的 {most} 句计算。",
  "Nothing has been proofread yet.": "还没有校对过的句子。",
  "Commonest corrections": "最常见的改动",
  "Learning curve": "学习曲线", Retrain: "重新训练", "Sentences trained on": "训练句数",
  Trained: "训练时间", adopted: "已采用", "not adopted": "未采用",
  "Scored from raw text on {held_out} held-out sentences.": "在留出的 {held_out} 句上从生文本评测。",
  "Once {least} sentences are proofread, a model can learn from them and pre-annotate the rest.":
    "校对满 {least} 句后，就可以用它们训练模型，来预标注其余的句子。",
  "The new model is in use.": "已启用新模型。",
  "The new model was no better, so it is not used.": "新模型没有更好，因此未启用。",
  Export: "导出", "Corrections (CSV)": "改动统计（CSV）",
  Model: "模型",
  "Passes are CoNLL-U. Give both to “jufa study quality” to measure what the second gained.":
    "各校均为 CoNLL-U 格式。把两个文件交给“jufa study quality”，可测出二校的收益。",
};

// The server's refusals, in the page's language.

import { language } from "./language.js";

// By code. The server's own message is English, and stands where there is no phrase.
const SAID = {
  conflict: {
    en: "Someone else changed this sentence first, so your change was not saved. This is their version.",
    zh: "别人先改了这个句子，你的修改没有保存。现在显示的是对方的版本。",
  },
  offline: {
    en: "The server cannot be reached, so your last change may not be saved. Reload when it is back.",
    zh: "连不上服务器，最后一次修改可能没有保存。恢复后请刷新页面。",
  },
  server: { en: "The server failed. Its log says why.", zh: "服务器出错，原因见其日志。" },
  token: { en: "Your token is no longer valid. Reload the page to sign in.", zh: "令牌已失效，请刷新页面后登录。" },
  invalid: { en: "Correct the faults before you finish.", zh: "请先改正错误再提交。" },
  busy: { en: "Wait for this project's import or training to end.", zh: "请等待本项目的导入或训练结束。" },
  exists: { en: "A project of that name exists.", zh: "已有同名项目。" },

  host: { zh: "服务器不认识这个主机名，请用 --allow-host 启动它。" },
  origin: { zh: "其他网站的页面不能调用本服务器。" },
  people: { zh: "服务器无法读取 people.json，请重新添加人员。" },
  request: { zh: "请求有误：{message}" },
  missing: { zh: "找不到这个项目、句子或版本。" },
  person_name: { zh: "名字须为 1 至 40 个可见字符。" },
  project_name: { zh: "项目名最多 60 个字符，只能用汉字、字母、数字、空格和 - _ . ( )，并以文字开头。" },
  same_person: { zh: "二校须由一校者以外的人来做。" },
  stage: { zh: "句子在当前阶段不能做这一步。" },
  edit: { zh: "这里不能这样修改。" },
  unknown_tag: { zh: "本体系中没有这个词性。" },
  unknown_label: { zh: "本体系中没有这个关系。" },
  multiword: { zh: "多词形符中的词不能切分或合并。" },
  no_neighbour: { zh: "同一次导入中，这一侧没有别的句子。" },
  held: { zh: "别人正打开着另一个句子，请稍后再试。" },
  too_few: { zh: "请先校对 10 个不同的句子，再重新训练。" },
  crashed: { zh: "任务意外中止，请检查服务器的内存和日志。" },

  too_large: { zh: "{place}内容太大，请分批发送。" },
  too_long: { zh: "{place}一个句子不能超过 500 个词或 5000 个字符。" },
  no_text: { zh: "{place}没有可导入的文本，请提供生文本或 CoNLL-U。" },
  encoding: { zh: "{place}无法读出文本。请确认文件完整，并选择它的编码或另存为 UTF-8。" },
  data: { zh: "{place}内容或格式有误（{message}）" },
  scheme: { zh: "{place}不是有效的体系文件（{message}）" },
  store: { zh: "{place}项目文件无法使用，请检查磁盘或从备份恢复（{message}）" },
  foreign: { zh: "{place}不是 jufa 项目，请把它移出项目文件夹。" },
  newer: { zh: "{place}由更新版本的 jufa 创建，请升级。" },
};

export function explain({ code, message = "", place }) {
  const phrase = SAID[code]?.[language] ?? "{message}";
  const values = { message, place: place ? `${place}：` : "" };
  if (place && phrase.includes("{place}")) values.message = message.slice(place.length + 2);
  return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export class Refusal extends Error {
  constructor(refusal) {
    super(explain(refusal));
    this.name = "Refusal";
    this.code = refusal.code;
  }
}

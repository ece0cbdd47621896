"""Tiny treebanks of two domains that share no content word, in two schemes."""

import random

from jufa.text import Sentence

VOCABULARIES = {
    "home": ("妈妈 弟弟 小猫 邻居 爷爷 客人", "喜欢 看见 买 洗 找到", "苹果 衣服 碗 玩具 椅子 鱼"),
    "lab": (
        "电机 芯片 阀门 线圈 电路 模块",
        "输出 驱动 检测 连接 调节",
        "电压 信号 转速 气流 磁场",
    ),
}


def treebank(size, domain="home", seed=0, chain=False):
    """With `chain`, each word depends on the one before, and there are no relations."""
    choose = random.Random(seed).choice
    subjects, verbs, things = map(str.split, VOCABULARIES[domain])
    sentences = {}
    while len(sentences) < size:
        words = choose(subjects), choose(verbs), choose(subjects), "的", choose(things), "。"
        sentences[words] = Sentence.from_words(
            words,
            upos=["NOUN", "VERB", "NOUN", "PART", "NOUN", "PUNCT"],
            heads=[0, 1, 2, 3, 4, 5] if chain else [2, 0, 5, 3, 2, 2],
            deprels=[] if chain else ["nsubj", "root", "nmod", "case", "obj", "punct"],
        )
    return list(sentences.values())

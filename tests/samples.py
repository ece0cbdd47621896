"""A tiny treebank written for the tests (model-labelled)."""

from jufa.text import Sentence

_TREES = """
我/PRON/PRP/2/nsubj 喜欢/VERB/VV/0/root 音乐/NOUN/NN/2/obj 。/PUNCT/./2/punct
老师/NOUN/NN/2/nsubj 喜欢/VERB/VV/0/root 新/ADJ/JJ/4/amod 书/NOUN/NN/2/obj 。/PUNCT/./2/punct
他们/PRON/PRP/3/nsubj 正在/ADV/RB/3/advmod 学习/VERB/VV/0/root 数学/NOUN/NN/3/obj 。/PUNCT/./3/punct
学生/NOUN/NN/3/nsubj 也/ADV/RB/3/advmod 看/VERB/VV/0/root 电影/NOUN/NN/3/obj 。/PUNCT/./3/punct
图书馆/NOUN/NN/3/nsubj 很/ADV/RB/3/advmod 安静/ADJ/JJ/0/root 。/PUNCT/./3/punct
她/PRON/PRP/2/nsubj 买/VERB/VV/0/root 3/NUM/CD/4/nummod 本/NOUN/NNB/5/clf 书/NOUN/NN/2/obj
我/PRON/PRP/3/nmod 的/PART/DEC/1/case 朋友/NOUN/NN/4/nsubj 学习/VERB/VV/0/root 音乐/NOUN/NN/4/obj
电影/NOUN/NN/3/nsubj 很/ADV/RB/3/advmod 新/ADJ/JJ/0/root 。/PUNCT/./3/punct
"""


def treebank():
    sentences = []
    for line in _TREES.strip().split("\n"):
        words, upos, xpos, heads, deprels = map(
            list, zip(*(token.split("/") for token in line.split()), strict=True)
        )
        columns = {"upos": upos, "xpos": xpos, "heads": list(map(int, heads)), "deprels": deprels}
        sentences.append(Sentence.from_words(words, **columns))
    return sentences

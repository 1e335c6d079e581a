from pandas import DataFrame

from semmap_spark.verbs.compounds import analyse_verbs


def test_analyse_verbs_marks_only_lexical_compounds(normalizer):
    words = "持ち込む 取り上げる 読み始める 泣き出す 試みる 持つ 泣く 取る"
    readings = "もちこむ とりあげる よみはじめる なきだす こころみる もつ なく とる"
    verbs = DataFrame({"count": [50] * 5 + [5000] * 3, "reading": readings.split()}, words.split())
    analysed = analyse_verbs(verbs.assign(shifted=0, objects=0, goals=0, paths=0), normalizer)
    assert analysed[analysed["lexical"]][["v1", "v2"]].T.to_dict("list") == {
        "持ち込む": ["持つ", "込む"],
        "取り上げる": ["取る", "上げる"],
    }

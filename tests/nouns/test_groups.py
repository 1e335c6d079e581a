from semmap_spark.nouns.groups import identify_clusters
from semmap_spark.schemas.nouns import GroupIdentity

SPELLINGS = {letter: letter.upper() for letter in "abcdefghij"}


def test_most_similar_cluster_inherits_number_id_and_name():
    earlier = GroupIdentity(1, "old", "A・B・C")
    part, heir = identify_clusters(["ef", "dcba"], SPELLINGS, {earlier: "abcdef"}, {1, 2})
    assert heir == earlier
    assert (part.group, part.name) == (3, "E・F") and part.id != "old"


def test_name_changes_when_its_noun_leaves_the_cluster():
    earlier = GroupIdentity(7, "old", "A・B・C")
    assert identify_clusters(["dcbe"], SPELLINGS, {earlier: "abcd"}, {7}) == [(7, "old", "D・C・B")]


def test_dissimilar_cluster_inherits_nothing():
    earlier = GroupIdentity(1, "old", "A・B・C")
    (identity,) = identify_clusters(["aefgh"], SPELLINGS, {earlier: "abcd"}, {1})
    assert identity.group == 2 and identity.id != "old"

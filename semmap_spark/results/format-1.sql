-- Views that derive format 2's sense evidence from a store of format 1, in which an argument has
-- the count and example of its pair with the whole verb.
CREATE TEMP VIEW arguments AS
SELECT a.*, p.count, dice, source, text, head_start, head_end, dependent_start, dependent_end,
    TRUE AS is_head
FROM main.arguments a
    CROSS JOIN main.words h ON h.word = verb
    CROSS JOIN main.words d ON d.word = noun
    LEFT JOIN main.pairs p ON head = h.id AND relation = encode_relation("case") AND dependent = d.id
    LEFT JOIN main.examples USING (example);

CREATE TEMP VIEW sense_examples AS
SELECT verb, sense, min(rank) AS rank, source, text, head_start, head_end, 0 AS accepted
FROM temp.arguments WHERE text IS NOT NULL AND rank <= 5 GROUP BY verb, sense, text;

-- A group is named by its typical nouns, and its id is unique to its run.
CREATE TEMP VIEW "groups" AS
SELECT g.*, json_extract(json, '$.run') || '-' || "group" AS id, replace(nouns, '、', '・') AS name,
    NULL AS parent
FROM main."groups" g, main.record;

-- Format 1 judged each modifier once, whatever its head.
CREATE TEMP VIEW pairs AS
SELECT *, (SELECT reason FROM main.words WHERE id = dependent) AS reason FROM main.pairs;

-- In a store of an earlier format, a table that it lacks is empty and a column has its DEFAULT.
-- A reviewer's columns (`struck_out`, `name`, `label`, `accepted`) are filled on reading; see editing/.
CREATE TABLE record (json TEXT);
CREATE TABLE notices (topic TEXT, word TEXT, detail TEXT);

-- Rare words are not `looked_up`.
CREATE TABLE words (
    id INTEGER PRIMARY KEY, word TEXT, spelling TEXT, kind TEXT, count INTEGER,
    looked_up INTEGER
);
-- The commonest spellings and readings of a word. `count` includes passives, as in `words`.
CREATE TABLE forms (word INTEGER, spelling TEXT, reading TEXT, count INTEGER);
CREATE TABLE aliases (alias TEXT, word INTEGER);
-- `relation` numbers the labels in schemas/relations.py. `example` is -1 where none was fetched.
-- `reason` says whether a modifier states its head's content; it is '' for other relations.
CREATE TABLE pairs (
    head INTEGER, relation INTEGER, dependent INTEGER, count INTEGER, dice REAL, example INTEGER,
    struck_out INTEGER DEFAULT 0, reason TEXT DEFAULT '', PRIMARY KEY (head, relation, dependent)
) WITHOUT ROWID;
CREATE TABLE examples (
    example INTEGER PRIMARY KEY, source TEXT, text TEXT,
    dependent_start INTEGER, dependent_end INTEGER, head_start INTEGER, head_end INTEGER
);

CREATE TABLE nouns (
    noun TEXT PRIMARY KEY, "row" INTEGER, "column" INTEGER, "group" INTEGER, other_groups TEXT,
    sparse INTEGER, modifiers INTEGER, subgroup INTEGER DEFAULT 0
);
CREATE TABLE cells (
    "row" INTEGER, "column" INTEGER, "group" INTEGER, distance REAL, subgroup INTEGER DEFAULT 0
);
-- Both levels: a subgroup has a `parent`. `group` and `id` persist across runs; no id is reused.
CREATE TABLE "groups" (
    "group" INTEGER PRIMARY KEY, size INTEGER, nouns TEXT, modifiers TEXT, id TEXT, name TEXT,
    parent INTEGER
);
-- Where an unmapped noun would lie, and where each sense of a split noun lies.
CREATE TABLE estimated_places (
    noun TEXT PRIMARY KEY, "row" INTEGER, "column" INTEGER, "group" INTEGER, subgroup INTEGER
);
CREATE TABLE sense_positions (
    noun TEXT, sense INTEGER, "row" INTEGER, "column" INTEGER, "group" INTEGER, subgroup INTEGER
);
CREATE TABLE sense_neighbours (noun TEXT, sense INTEGER, rank INTEGER, other TEXT, score REAL);
CREATE TABLE neighbours (noun TEXT, relation TEXT, rank INTEGER, other TEXT, score REAL, shared TEXT);
-- `patterns` is 、-separated. The example's dependent is the narrower noun; its `text` may be NULL.
CREATE TABLE taxonomy (
    narrower TEXT, broader TEXT, score REAL, count INTEGER, patterns TEXT, source TEXT, text TEXT,
    dependent_start INTEGER, dependent_end INTEGER, head_start INTEGER, head_end INTEGER
);

CREATE TABLE verbs (verb TEXT PRIMARY KEY, reading TEXT, v1 TEXT, v2 TEXT);
-- In the sense tables, `verb` holds the mapped nouns too.
-- `id` persists across runs and `gloss` is automatic. `name` and `label` are a reviewer's.
CREATE TABLE senses (
    verb TEXT, sense INTEGER, share REAL, name TEXT, label TEXT, id TEXT, gloss TEXT, count INTEGER
);
-- The sorted keys of a sense's sampled occurrences, as little-endian 64-bit integers.
CREATE TABLE sense_occurrences (verb TEXT, sense INTEGER, keys BLOB);
CREATE TABLE sense_examples (
    verb TEXT, sense INTEGER, rank INTEGER, source TEXT, text TEXT,
    head_start INTEGER, head_end INTEGER, accepted INTEGER DEFAULT 0
);
CREATE TABLE frames (verb TEXT, sense INTEGER, rank INTEGER, cases TEXT, pattern TEXT, share REAL);
-- A noun's arguments are its collocates of any relation; unless `is_head`, it depends on them.
CREATE TABLE arguments (
    verb TEXT, sense INTEGER, rank INTEGER, "case" TEXT, noun TEXT, count INTEGER, dice REAL,
    source TEXT, text TEXT, head_start INTEGER, head_end INTEGER,
    dependent_start INTEGER, dependent_end INTEGER, is_head INTEGER DEFAULT 1
);
-- `relation` is synonym, antonym, or unsuitable if a reviewer said so.
CREATE TABLE synonyms (
    verb TEXT, sense INTEGER, expression TEXT, spelling TEXT, rank INTEGER, score REAL, kind TEXT,
    relation TEXT, x REAL, y REAL, label TEXT, confidence REAL, evidence TEXT
);
-- Expressions that were too weak to be listed. A reviewer's label or move lists one.
CREATE TABLE candidates (
    verb TEXT, sense INTEGER, expression TEXT, spelling TEXT, rank INTEGER, score REAL, kind TEXT,
    relation TEXT, x REAL, y REAL, confidence REAL, evidence TEXT
);
CREATE TABLE profiles (
    verb TEXT, feature TEXT, count INTEGER, PRIMARY KEY (verb, feature)
) WITHOUT ROWID;

-- Indexes
CREATE UNIQUE INDEX words_by_word ON words (word);
CREATE INDEX forms_by_word ON forms (word);
CREATE INDEX aliases_by_alias ON aliases (alias);
CREATE INDEX pairs_by_dependent ON pairs (dependent, relation, dice);
CREATE INDEX neighbours_by_noun ON neighbours (noun);
CREATE INDEX taxonomy_by_narrower ON taxonomy (narrower);
CREATE INDEX taxonomy_by_broader ON taxonomy (broader);
CREATE INDEX sense_neighbours_by_noun ON sense_neighbours (noun);
CREATE INDEX senses_by_verb ON senses (verb);
CREATE INDEX arguments_by_verb ON arguments (verb);
CREATE INDEX sense_occurrences_by_verb ON sense_occurrences (verb, sense);
CREATE INDEX sense_examples_by_verb ON sense_examples (verb);
CREATE INDEX frames_by_verb ON frames (verb);
CREATE INDEX candidates_by_verb ON candidates (verb);
CREATE INDEX synonyms_by_verb ON synonyms (verb);
CREATE INDEX synonyms_by_expression ON synonyms (expression);

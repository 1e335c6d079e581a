<?xml version="1.0" encoding="UTF-8"?>
{# A Jinja template; see tei.py. #}
<TEI xmlns="http://www.tei-c.org/ns/1.0" type="lex-0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title type="full">Senses and synonyms of Japanese words, from run {{ record.run }}</title>
        <respStmt xml:id="automatic">
          <resp>Induced from a corpus of {{ record.corpus.sentences }} sentences</resp>
          <name>semmap-spark {{ record.versions.get("semmap-spark", "") }}</name>
        </respStmt>
        <respStmt xml:id="reviewer">
          <resp>Added or accepted in review</resp>
          <name>The reviewers of these results</name>
        </respStmt>
      </titleStmt>
      <publicationStmt>
        <publisher>Unpublished</publisher>
        <availability status="unknown">
          <licence>Examples quote the corpus, and are subject to its terms.</licence>
        </availability>
      </publicationStmt>
    </fileDesc>
    <profileDesc>
      <langUsage>
        <language ident="ja" role="objectLanguage">Japanese</language>
        <language ident="ja" role="workingLanguage">Japanese</language>
      </langUsage>
    </profileDesc>
  </teiHeader>
  <text>
    <body>
{% for entry, variants, senses in entries %}
      <entry xml:id="{{ ids[entry.word] }}" xml:lang="ja" type="mainEntry">
        <form type="lemma">
          <orth>{{ entry.spelling }}</orth>
  {% if entry.reading %}
          <pron notation="kana">{{ entry.reading }}</pron>
  {% endif %}
  {% for variant in variants %}
          <form type="variant"><orth>{{ variant }}</orth></form>
  {% endfor %}
        </form>
        <gramGrp><gram type="pos">{{ entry.kind }}</gram></gramGrp>
        <usg type="frequency">{{ entry.occurrence_count }}</usg>
  {% for sense in senses %}
        <sense xml:id="{{ ids[entry.word] }}.{{ sense.id or sense.number }}" n="{{ sense.number }}">
    {% if sense.name or sense.gloss %}
          <def resp="#{{ "reviewer" if sense.name else "automatic" }}">{{ sense.name or sense.gloss }}</def>
    {% endif %}
    {% if sense.label %}
          <note type="label" resp="#reviewer">{{ sense.label }}</note>
    {% endif %}
    {% if sense.share is not none %}
          <usg type="frequency">{{ "%.1f%%" % (100 * sense.share) }}</usg>
    {% endif %}
    {% if sense.frames or sense.arguments %}
          <gramGrp>
      {% for frame in sense.frames %}
            <gram type="valency" norm="{{ frame.cases }}">{{ frame.pattern }}</gram>
      {% endfor %}
      {% for argument in sense.arguments %}
            <gram type="collocate">{{ argument.phrase }}</gram>
      {% endfor %}
          </gramGrp>
    {% endif %}
    {% for example in sense.examples %}
          <cit type="example"{% if example.accepted %} resp="#reviewer"{% endif %}>
      {% if example.marks %}
        {% set start, end = example.marks[0] %}
            <quote>{{ example.text[:start] }}<hi>{{ example.text[start:end] }}</hi>{{ example.text[end:] }}</quote>
      {% else %}
            <quote>{{ example.text }}</quote>
      {% endif %}
      {% if example.source %}
            <bibl>{{ example.source }}</bibl>
      {% endif %}
          </cit>
    {% endfor %}
    {% for relation, items in [("synonymy", sense.synonyms), ("antonymy", sense.antonyms)] %}
      {% for item in items %}
          <xr type="{{ relation }}"
            {%- if item.label %} resp="#reviewer"{% elif item.confidence %} cert="{{ item.confidence }}"{% endif -%}
          ><ref type="entry"{% if item.word in ids %} target="#{{ ids[item.word] }}"{% endif %}>{{ item.spelling }}</ref></xr>
      {% endfor %}
    {% endfor %}
        </sense>
  {% endfor %}
      </entry>
{% endfor %}
    </body>
  </text>
</TEI>

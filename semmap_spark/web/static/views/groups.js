// The groups of the map, and the members of one.

import { renderMuted, renderSection, renderWordList } from "semmap/components/layout.js";
import { renderWordLink } from "semmap/components/links.js";
import { formatAddress } from "semmap/core/address.js";
import { addRovingFocus, html } from "semmap/core/dom.js";
import { formatNumber, t } from "semmap/core/i18n.js";
import { overview } from "semmap/core/store.js";
import { renderNameGroupButton } from "semmap/editing/words.js";
import { formatPointLabel, getGroupColour, isMember } from "semmap/map/geometry.js";

const listSubgroups = ({ group }) => overview.map.subgroups.filter(({ parent }) => parent === group);
const renderSwatch = ({ group, parent }) =>
  !parent && html.span({ class: "badge swatch", style: { background: getGroupColour(group, 80) } }, group);
const renderPoints = (points) =>
  addRovingFocus(renderWordList(points.map((point) => renderWordLink(point.noun, formatPointLabel(point)))));

export function renderGroupLink(number) {
  const group = overview.groupsByNumber.get(number);
  return (
    group && html.a({ href: formatAddress(["noun"], { group: number }), lang: "ja" }, renderSwatch(group), group.name)
  );
}

export function renderGroups() {
  const { nouns, groups, points } = overview.map;
  const sparsePoints = points.filter((point) => point.sparse);
  return [
    html.h1({ class: "title" }, t("{nouns} nouns in {groups} groups", { nouns: nouns.length, groups: groups.length })),
    html.p({ class: "muted control" }, t("Choose a group, or a noun on the map. Zoom in to see more nouns.")),
    addRovingFocus(
      html.div(
        groups.map((group) =>
          html.div(
            { class: "group" },
            renderGroupLink(group.group),
            " ",
            renderMuted(formatNumber(group.size)),
            html.div(
              { class: "muted" },
              listSubgroups(group).length > 1
                ? renderWordList(listSubgroups(group).map((subgroup) => renderGroupLink(subgroup.group)))
                : group.modifiers,
            ),
          ),
        ),
      ),
    ),
    sparsePoints.length > 0 && renderSection(t("Sparse nouns"), renderPoints(sparsePoints)),
  ];
}

export function renderGroup(group) {
  const members = overview.map.points.filter((point) => isMember(point, group));
  const [ownPoints, otherPoints] = [true, false].map((isOwn) =>
    members.filter((point) => [point.group, point.subgroup].includes(group.group) === isOwn),
  );
  const subgroups = listSubgroups(group);
  return [
    html.p(
      { class: "control" },
      html.a({ href: "#noun" }, t("All groups")),
      group.parent && [" › ", renderGroupLink(group.parent)],
    ),
    html.div(
      { class: "heading" },
      html.h1({ class: "title", lang: "ja" }, renderSwatch(group), group.name),
      renderNameGroupButton(group),
    ),
    html.p(renderMuted(t("Typical modifiers"), " "), html.span({ lang: "ja" }, group.modifiers)),
    subgroups.length > 1
      ? subgroups.map((subgroup) =>
          renderSection(
            renderGroupLink(subgroup.group),
            renderPoints(ownPoints.filter((point) => point.subgroup === subgroup.group)),
          ),
        )
      : renderSection(t("{count} nouns", { count: ownPoints.length }), renderPoints(ownPoints)),
    otherPoints.length > 0 && renderSection(t("Also in this group"), renderPoints(otherPoints)),
    members.some((point) => point.other_groups) &&
      html.p({ class: "muted" }, t("† marks a noun that is in two groups.")),
  ];
}

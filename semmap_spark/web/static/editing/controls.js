// The buttons, menus and dialogs of editing. Read-only results get none.

import { getSenseName } from "semmap/components/layout.js";
import { html } from "semmap/core/dom.js";
import { t } from "semmap/core/i18n.js";
import { restoreButtonFocus } from "semmap/core/router.js";
import { applyEdits, isEditable } from "semmap/editing/changes.js";

export const formatSense = (sense) => `${sense.number} ${getSenseName(sense)}`;
export const listOtherSenses = (entry, sense) => entry.senses.filter((other) => other !== sense);
export const renderActions = (...buttons) => isEditable() && html.span({ class: "actions" }, buttons);
export const renderTextButton = (text, onclick) => html.button({ class: "text", onclick }, text);
export const renderIconButton = (icon, label, onclick) =>
  html.button({ class: "icon", "aria-label": label, title: label, onclick }, icon);

/** Returns a click handler that opens a menu. `items` are [text, action] pairs; falsy ones are skipped. */
export const createMenuOpener =
  (items) =>
  ({ currentTarget: button }) => {
    const renderItem = ([text, action]) =>
      html.button(
        {
          onclick() {
            menu.hidePopover();
            action();
          },
        },
        text,
      );
    const onkeydown = (event) => {
      const sibling = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
      if (sibling !== undefined) event.preventDefault();
      sibling?.focus();
    };
    const ontoggle = ({ newState }) => newState === "closed" && menu.remove();
    const menu = html.div(
      { class: "menu", popover: "auto", onkeydown, ontoggle },
      items.filter(Boolean).map(renderItem),
    );
    document.body.append(menu);
    menu.showPopover();
    const [{ left, top, bottom }, { offsetWidth: width, offsetHeight: height }] = [
      button.getBoundingClientRect(),
      menu,
    ];
    menu.style.left = `${Math.max(0, Math.min(left, document.body.clientWidth - width))}px`;
    menu.style.top = `${scrollY + (bottom + height > innerHeight ? Math.max(0, top - height) : bottom)}px`;
    menu.firstChild.focus({ preventScroll: true });
  };

export const renderField = (label, control) => html.label({ class: "field" }, html.span(label), control);
export const renderNameField = (value) =>
  renderField(t("Name"), html.input({ name: "name", value, lang: "ja", maxlength: 200, autocomplete: "off" }));

/** Shows a form, and applies `buildEdit(formData)`. A refused edit keeps what was typed. */
export function openDialog(title, fields, buildEdit) {
  const message = html.p({ role: "alert" });
  const saveButton = html.button({ class: "primary" }, t("Save"));
  async function onsubmit(event) {
    event.preventDefault();
    saveButton.disabled = true;
    const error = await applyEdits(buildEdit(new FormData(event.target)));
    saveButton.disabled = false;
    if (error) message.textContent = error.message;
    else dialog.close();
  }
  function onclose() {
    dialog.remove();
    restoreButtonFocus();
  }
  const dialog = html.dialog(
    { "aria-label": title, onclose },
    html.form(
      { onsubmit },
      html.h2(title),
      fields,
      message,
      html.div(
        { class: "toolbar" },
        html.button({ type: "button", onclick: () => dialog.close() }, t("Cancel")),
        saveButton,
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector("input")?.select();
}

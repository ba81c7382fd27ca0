import assert from "node:assert/strict";
import { PASSWORD, USER } from "../servers/host.js";
import { startMediaWiki } from "../servers/php.js";
import { appSuite, assertBecomes, fields } from "./suite.js";

appSuite("MediaWiki", startMediaWiki, {
  async "write a page"({ browser, open, sql }) {
    await open("/index.php?title=Special:UserLogin");
    await browser.fill({ fields: fields({ Username: USER, Password: PASSWORD }), submit: true });
    await open("/index.php?title=Care&action=edit");
    const text = "== Water ==\nDaily.\n== Feed ==\nWeekly.";
    await browser.fill({
      fields: fields({
        "Wikitext source editor": text,
        Summary: "Start",
        "Watch this page": "false",
      }),
    });
    await browser.click({ text: "Save page" });
    await assertBecomes(
      () => sql("select page_len from page where page_title = 'Care'"),
      String(text.length),
    );
    await assertBecomes(() => sql("select count(*) from watchlist where wl_title = 'Care'"), "0");
  },

  async "edit one section"({ browser, sql }) {
    await browser.click({ text: "edit source", near: "Feed" });
    await browser.fill({ label: "Wikitext source editor", value: "== Feed ==\nMonthly." });
    await browser.click({ text: "Save changes" });
    const latest = "select old_text from text order by old_id desc limit 1";
    await assertBecomes(() => sql(latest), String.raw`== Water ==\nDaily.\n== Feed ==\nMonthly.`);
  },

  async "change a preference on another tab"({ browser, open, sql }) {
    await open("/index.php?title=Special:Preferences");
    await browser.click({ text: "Editing" });
    await browser.fill({ label: "Edit pages on double click", value: "true" });
    await browser.click({ text: "Save" });
    await assertBecomes(
      () =>
        sql(
          "select up_value from user_properties where up_property = 'editondblclick'",
        ),
      "1",
    );
  },

  async "rename the page from a menu"({ browser, open, sql }) {
    const view = await open("/index.php?title=Care");
    await browser.hover({ element_index: view.index('button "More"') });
    const form = await browser.click({ text: "Move" });
    await browser.fill({ element_index: form.index('combobox = "Care"'), value: "Tree care" });
    await browser.click({ text: "Move page" });
    await assertBecomes(
      () =>
        sql(
          "select page_is_redirect from page where page_title like '%are' order by page_title",
        ),
      "1\n0",
    );
  },

  async "revise a page in the visual editor"({ browser, open, shows, sql }) {
    const page = (lead, rest, seats) => `${lead}<ref>Ledger</ref> ${rest}\n{|\n|Oak\n|${seats}\n|}`;
    await open("/index.php?title=Sales&action=edit");
    await browser.fill({
      label: "Wikitext source editor",
      value: page("Sales rose in May!", "Costs fell.", 12),
    });
    await browser.click({ text: "Save page" });
    await open("/index.php?title=Sales&veaction=edit");
    await shows("Save changes");
    const selector = ".ve-ce-documentNode";
    const edit = async (find, replace) =>
      (await browser.edit({ selector, find, replace })).has(/^delivered_verified/);
    await edit("Sales rose in May!", "Revenue rose in June.");
    await edit("fell.", "fell.\nRooms");
    await browser.click({ text: "12", count: 2 });
    await edit("12", "14");
    await browser.click({ text: "Save changes…" });
    (await browser.click({ text: "Save changes" })).has('page "Sales');
    assert.equal(
      (await sql("select old_text from text order by old_id desc limit 1")).replaceAll("\\n", "\n"),
      page("Revenue rose in June.", "Costs fell.\n\nRooms", 14),
    );
  },

  async "fill a page back in the visual editor, and then replace it"({ browser, open, shows, sql }) {
    const selector = ".ve-ce-documentNode";
    const saved = async (...changes) => {
      await open("/index.php?title=Sales&veaction=edit");
      await shows("Save changes");
      for (const change of changes) {
        const value = change((await browser.read({ selector, format: "text" })).body);
        (await browser.fill({ selector, value })).has(/^delivered_verified/);
      }
      await browser.click({ text: "Save changes…" });
      await browser.click({ text: "Save changes" });
      return await sql("select old_text from text order by old_id desc limit 1");
    };
    assert.match(await saved((text) => text.replace("June", "July")), /July\.<ref>Ledger<\/ref>.*\|Oak/);
    assert.equal(await saved(() => "", () => "Closed"), "Closed");
    assert.match(await saved(() => "Moved\n\n== To {{Elm}}"), /^Moved(\\n)+== To <nowiki>\{\{Elm/);
  },
});

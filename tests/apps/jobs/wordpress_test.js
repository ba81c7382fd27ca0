import assert from "node:assert/strict";
import { PASSWORD, USER } from "../servers/host.js";
import { startWordPress } from "../servers/php.js";
import { appSuite, assertBecomes, fields } from "./suite.js";

appSuite("WordPress", startWordPress, {
  async "move two posts to the trash"({ browser, open, sql }) {
    await open("/wp-login.php");
    await browser.fill({
      fields: fields({ "Username or Email Address": USER, Password: PASSWORD }),
      submit: true,
    });
    const view = await open("/wp-admin/edit.php");
    await browser.fill({ fields: fields({ "Select Week 1": "true", "Select Week 10": "true" }) });
    await browser.fill({
      element_index: view.index('combobox "Select bulk action"'),
      value: "Move to Trash",
    });
    await browser.click({ element_index: view.index('button "Apply"') });
    const query = "select post_title from wp_posts where post_status = 'trash' order by 1";
    await assertBecomes(() => sql(query), "Week 1\nWeek 10");
  },

  async "rename a post with the actions that its row shows on hover"({ browser, sql }) {
    await browser.hover({ text: "Week 7" });
    await browser.click({ text: "Quick Edit" });
    await browser.fill({ label: "Title", value: "Midsummer" });
    await browser.click({ text: "Update" });
    const query = "select post_title from wp_posts where post_name = 'week-7'";
    await assertBecomes(() => sql(query), "Midsummer");
  },

  async "publish a post with a heading and a tag"({ browser, open, shows, sql }) {
    await open("/wp-admin/post-new.php");
    await shows("Welcome to the block editor");
    await browser.press_key({ key: "Escape" });
    await browser.click({ text: "Tags" });
    await browser.fill({ label: "Add New Tag", value: "spring", submit: true });
    await browser.fill({ label: "Add title", value: "Planting day" });
    await browser.click({ text: "Add default block" });
    await browser.type({ text: "/heading" });
    (await browser.press_key({ key: "Enter" })).has('textbox "Block: Heading"');
    await browser.type({ text: "Schedule" });
    const panel = await browser.click({ text: "Publish" });
    await browser.click({ element_index: panel.index('button "Publish"', "Cancel") });
    const query = `select post_content like '%<h2%>Schedule</h2>%', name from wp_posts
      join wp_term_relationships on object_id = ID join wp_terms on term_id = term_taxonomy_id
      where post_title = 'Planting day' and post_status = 'publish' and name = 'spring'`;
    await assertBecomes(() => sql(query), "1|spring");
  },

  async "fill a block with lines that a paste would alter"({ browser, open, shows, sql }) {
    await open("/wp-admin/post-new.php");
    await browser.fill({ label: "Add title", value: "Links" });
    await browser.click({ text: "Add default block" });
    const lines = ["Grüße", "https://example.org/film", "", "[gallery]", "a  **b**"];
    const filled = await browser.fill({ selector: "p[contenteditable]", value: lines.join("\n") });
    filled.has(/^delivered_verified/);
    await browser.click({ text: "Save draft" });
    await shows("Saved");
    const content = await sql("select post_content from wp_posts where post_title = 'Links' limit 1");
    assert.deepEqual(content.match(/(?<=<p>).*?(?=<\/p>)/g), lines);
  },
});

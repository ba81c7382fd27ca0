import { PASSWORD, USER } from "../servers/host.js";
import { startPhpMyAdmin } from "../servers/php.js";
import { appSuite, assertBecomes, fields } from "./suite.js";

appSuite("phpMyAdmin", startPhpMyAdmin, {
  async "create a table in a grid of nameless fields"({ browser, open, sql }) {
    await open("/");
    await browser.fill({ fields: fields({ Username: USER, Password: PASSWORD }), submit: true });
    await browser.click({ text: "app" });
    await browser.fill({ fields: fields({ "Table name": "trees", "Number of columns": "1" }), submit: true });
    await browser.fill({
      fields: fields({
        Column: "name",
        Type: "VARCHAR",
        "Length/Values": "40",
        Null: "true",
      }),
    });
    await browser.click({ text: "Save" });
    await assertBecomes(() => sql("describe trees"), "name|varchar(40)|YES||NULL");
  },

  async "insert a row"({ browser, sql }) {
    const form = await browser.click({ text: "Insert" });
    await browser.fill({ element_index: form.index('textbox "Value"'), value: "Rowan" });
    await browser.click({ element_index: form.index('button "Go"') });
    await assertBecomes(() => sql("select * from trees"), "Rowan");
  },

  async "delete a row, and change a cell in place"({ browser, open, sql }) {
    await sql(
      "create table stock (id int primary key, tree text); insert stock values (1, 'Ash'), (2, 'Elm'), (3, 'Oak')",
    );
    await open("/index.php?route=/database/structure&db=app");
    await browser.click({ text: "Browse", near: "stock" });
    await browser.click({ text: "Delete", near: "Oak" });
    await browser.click({ text: "OK" });
    await assertBecomes(() => sql("select tree from stock"), "Ash\nElm");
    const view = await browser.snapshot();
    await browser.click({ element_index: view.index('clickable "Elm"'), count: 2 });
    await browser.press_key({ key: "cmd+a" });
    await browser.type({ text: "Yew\n" });
    await assertBecomes(() => sql("select tree from stock"), "Ash\nYew");
  },
});

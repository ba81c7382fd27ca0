import { startGitea } from "../servers/conda.js";
import { PASSWORD, USER } from "../servers/host.js";
import { appSuite, assertBecomes, fields } from "./suite.js";

const REPOSITORY = `/${USER}/orchard`;

appSuite("Gitea", startGitea, {
  async "sign in and create a repository"({ browser, open, sql }) {
    await open("/user/login");
    await browser.fill({
      fields: fields({ "Username or Email Address": USER, Password: PASSWORD }),
      submit: true,
    });
    const menu = await browser.click({ text: "Create…" });
    await browser.click({ element_index: menu.index('menuitem "New Repository"') });
    await browser.fill({
      fields: fields({
        "Repository Name": "orchard",
        "Issue Labels": "Default",
        "Initialize Repository": "true",
      }),
    });
    await browser.click({ text: "Create Repository" });
    await browser.wait({ url: REPOSITORY, timeout_ms: 45_000 });
    await assertBecomes(() => sql("select name, is_empty from repository"), "orchard|0");
  },

  async "file an issue with a label, whose tick shows"({ browser, open, sql }) {
    await open(`${REPOSITORY}/issues/new`);
    await browser.fill({
      fields: fields({
        Title: "Blight",
        "Leave a comment": "- [ ] prune\n- [ ] burn",
      }),
    });
    const menu = await browser.click({ text: "Labels" });
    (await browser.click({ element_index: menu.index('link "bug') })).has(/link "bug[^"]*" checked/);
    await browser.click({ text: "Title" });
    await browser.wait({ text_gone: "Clear labels" });
    await browser.click({ text: "Create Issue" });
    const query =
      "select issue.name as title, label.name from issue join issue_label on issue_id = issue.id join label on label_id = label.id";
    await assertBecomes(() => sql(query), "Blight|bug");
  },

  async "tick a task, and react with a menu that has only an icon"({ browser, open, sql }) {
    const view = await open(`${REPOSITORY}/issues/1`);
    await browser.click({ element_index: view.index("checkbox", "burn") });
    await assertBecomes(() => sql("select content like '%[ ] prune%[x] burn' from issue"), "1");
    await browser.click({ element_index: view.index('clickable collapsed ("smiley")') });
    await browser.click({ text: "rocket" });
    await assertBecomes(() => sql("select type from reaction"), "rocket");
  },

  async "put the issue on a board, and drag it to an empty column"({ browser, open, sql }) {
    await open(`${REPOSITORY}/projects/new`);
    await browser.fill({ fields: fields({ Title: "Spring", Template: "Basic Kanban" }) });
    await browser.click({ text: "Create Project" });
    const issue = await open(`${REPOSITORY}/issues/1`);
    await browser.click({ element_index: issue.index('combobox = "Projects"') });
    await browser.click({ text: "Spring" });
    await assertBecomes(() => sql("select count(*) from project_issue"), "1");
    await open(`${REPOSITORY}/projects/1`);
    await browser.drag({ from_text: "Blight", to_text: "In Progress", position: "into" });
    const query = "select title from project_board join project_issue on project_board_id = project_board.id";
    await assertBecomes(() => sql(query), "In Progress");
  },
});

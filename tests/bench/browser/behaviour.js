// Prints what each server does in the cases of the README's comparison. Run it after `make bench`, which installs the peers.
import { startSite } from "../../support/site.js";
import { createServers } from "./servers.js";

const PASSWORD = "Larch-and-rowan-58";
const PAGE = `<title>Invoices</title>
  <table><tr><td id="first">Invoice 7</td><td><button onclick="clicks.push(first.textContent)">Delete</button></td></tr></table>
  <button>Help</button> <label>Password <input type="password" value="${PASSWORD}"></label>`;

await using site = startSite();
for (const server of createServers()) {
  await server.start();
  try {
    await server.visit(site.remotePage(PAGE));
    const view = await server.whole();
    const click = (name) => {
      const ref = server.ref(view, `button "${name}"`);
      const clicking = server.click?.(ref, false) ?? server.call("browser_click", { element_index: ref });
      return clicking.catch((error) => error.message);
    };
    const deadButton = await click("Help");
    await site.run("first.textContent = 'Invoice 8'");
    await click("Delete");
    console.log(server.name, {
      "deleted, after the row of Invoice 7 changed": await site.run("clicks"),
      "a button that does nothing": deadButton,
      "shows the password": view.includes(PASSWORD),
    });
  } finally {
    await server.stop();
  }
}

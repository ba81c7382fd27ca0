// Debian's PHP apps, each on a MariaDB of its own. Nothing under /etc or /var is changed.
import { freePort, PASSWORD, USER } from "./host.js";

/** Returns the port, and a way to query the database `app`. */
async function startDatabase(host) {
  const port = freePort();
  const own = [
    "--no-defaults",
    `--datadir=${host.path("db")}`,
    `--tmpdir=${host.folder}`,
    ...Deno.uid() === 0 ? ["--user=root"] : [],
  ];
  const socket = `--socket=${host.path("db.sock")}`;
  await host.run(["mariadb-install-db", ...own, "--skip-test-db"]);
  await host.serve(port, [
    "/usr/sbin/mariadbd",
    ...own,
    socket,
    `--port=${port}`,
    "--bind-address=127.0.0.1",
  ]);
  const ask = async (...args) =>
    await host.run([
      "mariadb",
      "--no-defaults",
      socket,
      "--default-character-set=utf8mb4",
      "--batch",
      "-N",
      ...args,
    ]);
  await ask(
    "-e",
    `create database app character set utf8mb4; grant all on app.* to ${USER}@localhost identified by '${PASSWORD}'`,
  );
  return {
    port,
    sql: async (query) => (await ask("app", "-e", query)).trim().replaceAll("\t", "|"),
  };
}

/** Debian spreads an app over several folders with links. Those to its settings lead nowhere yet. */
async function copyApp(host, name) {
  const script = `mkdir site && cd "$0" && find -L . ! -type l -readable -print0 |
    tar --null --no-recursion --dereference -T - -cf - | tar -C "$OLDPWD/site" -xf -`;
  await host.run(["sh", "-c", script, `/usr/share/${name}`]);
}

function serveSite(host, port) {
  const settings = ["opcache.enable_cli=1", "allow_url_fopen=0", `session.save_path=${host.folder}`];
  const command = ["php", ...settings.flatMap((one) => ["-d", one]), "-S", `127.0.0.1:${port}`, "-t", "site"];
  return host.serve(port, command, { env: { PHP_CLI_SERVER_WORKERS: "4" } });
}

export async function startWordPress(host) {
  const [database] = await Promise.all([startDatabase(host), copyApp(host, "wordpress")]);
  const port = freePort();
  const constants = {
    DB_HOST: `127.0.0.1:${database.port}`,
    DB_NAME: "app",
    DB_CHARSET: "utf8mb4",
    DB_USER: USER,
    DB_PASSWORD: PASSWORD,
    WP_HOME: `http://127.0.0.1:${port}`,
    WP_SITEURL: `http://127.0.0.1:${port}`,
    WP_DEFAULT_THEME: "twentytwentyone",
    WP_HTTP_BLOCK_EXTERNAL: true,
    DISABLE_WP_CRON: true,
  };
  const definitions = Object.entries(constants).map(([name, value]) =>
    `define("${name}", ${JSON.stringify(value)});`
  );
  host.write(
    "site/wp-config.php",
    `<?php ${definitions.join("\n")}\n$table_prefix = "wp_";\nrequire_once ABSPATH . "wp-settings.php";`,
  );
  host.write(
    "site/wp-content/mu-plugins/closed.php",
    `<?php add_filter("pre_http_request", fn() => new WP_Error("closed", "This site makes no requests."));
    add_filter("pre_wp_mail", "__return_true");`,
  );
  host.write(
    "install.php",
    `<?php const WP_INSTALLING = true;
    require "site/wp-load.php";
    require "site/wp-admin/includes/upgrade.php";
    wp_install("Nursery", "${USER}", "${USER}@example.test", false, "", "${PASSWORD}");
    update_option("show_avatars", 0);
    foreach (range(1, 12) as $week) wp_insert_post(["post_title" => "Week $week", "post_status" => "publish", "post_author" => 1]);`,
  );
  await host.run(["php", "install.php"]);
  return { url: await serveSite(host, port), sql: database.sql };
}

export async function startPhpMyAdmin(host) {
  const [database] = await Promise.all([startDatabase(host), copyApp(host, "phpmyadmin")]);
  const paths = "site/libraries/vendor_config.php";
  host.write(
    paths,
    host.read(paths).replace(
      /\/(etc|var\/lib)\/phpmyadmin\//g,
      `${host.folder}/`,
    ),
  );
  host.write(
    "config.inc.php",
    `<?php $cfg["Servers"][1] = ["host" => "127.0.0.1", "port" => ${database.port}];
    $cfg["blowfish_secret"] = "${crypto.randomUUID().replaceAll("-", "")}";
    $cfg["VersionCheck"] = false;
    $cfg["SendErrorReports"] = "never";`,
  );
  return { url: await serveSite(host, freePort()), sql: database.sql };
}

export async function startMediaWiki(host) {
  const [database] = await Promise.all([startDatabase(host), copyApp(host, "mediawiki")]);
  const port = freePort();
  await host.run(["rm", "-f", "site/LocalSettings.php"]);
  const options = {
    confpath: host.path("site"),
    server: `http://127.0.0.1:${port}`,
    scriptpath: "",
    dbserver: `127.0.0.1:${database.port}`,
    dbname: "app",
    dbuser: USER,
    dbpass: PASSWORD,
    pass: PASSWORD,
  };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  const env = { MW_INSTALL_PATH: host.path("site") };
  await host.run(["php", "site/maintenance/install.php", ...flags, "Nursery", USER], { env });
  host.write(
    "site/LocalSettings.php",
    `${host.read("site/LocalSettings.php")}
    $wgEnableEmail = $wgPingback = $wgVisualEditorShowBetaWelcome = false;
    $wgCacheDirectory = "${host.path("cache")}";
    wfLoadExtensions(["WikiEditor", "VisualEditor", "Cite"]);`,
  );
  return { url: await serveSite(host, port), sql: database.sql };
}

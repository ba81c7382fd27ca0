import { createServer } from "node:http";

/** A proxy on loopback that notes and refuses everything, and the variables that send Deno to it. */
export async function refusingProxy() {
  const asked = [];
  const refuse = ({ url, socket }) => {
    asked.push(url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
  };
  const server = createServer(refuse).on("connect", refuse);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `http://127.0.0.1:${server.address().port}`;
  const env = Object.fromEntries(
    Object.entries({ http_proxy: address, https_proxy: address, all_proxy: address, no_proxy: "127.0.0.1" })
      .flatMap(([name, value]) => [[name, value], [name.toUpperCase(), value]]),
  );
  return { asked, env, [Symbol.dispose]: () => server.close() };
}

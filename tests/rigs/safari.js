// Put before the background script in Chromium, this makes the extension API behave as WebKit's source says that
// Safari's does. The file names are WebKit's.
globalThis.browser = (() => {
  const safari = globalThis.safari = {
    /** Hosts that Safari has not been told to allow. */
    unasked: new Set(),
    /** Each time that it would have put up its question, the host. */
    questions: [],
    /** When the 30 s after which it unloads the script were last restarted. */
    wokenAt: 0,
    answer(host) {
      safari.unasked.delete(host);
      for (const resume of waiting.splice(0)) resume();
    },
  };
  const waiting = [];
  const isAllowed = (url) => !safari.unasked.has(URL.parse(url)?.hostname);
  const isOwnPage = (url) => url?.startsWith(chrome.runtime.getURL(""));

  // WebExtensionContextAPITabsCocoa.mm: a call waits for the person's answer about each tab that it matches.
  async function permitted(...tabs) {
    for (const { url } of tabs) {
      if (!isAllowed(url)) safari.questions.push(new URL(url).hostname);
      while (!isAllowed(url)) await new Promise((resume) => waiting.push(resume));
    }
    return tabs;
  }
  const get = async (id) => (await permitted(await chrome.tabs.get(id)))[0];
  const mainFrame = (tabId) => chrome.webNavigation.getFrame({ tabId, frameId: 0 });

  /** `change` calls the listener as Safari would, if at all. */
  function changed(event, change) {
    const wrapped = new Map();
    return {
      addListener(listener) {
        wrapped.set(listener, (...args) => change(listener, ...args));
        event.addListener(wrapped.get(listener));
      },
      removeListener: (listener) => event.removeListener(wrapped.get(listener)),
    };
  }
  // WebExtensionContextCocoa.mm: no event comes for an address that is not allowed.
  const navigation = (name) =>
    changed(chrome.webNavigation[name], (listener, details) => isAllowed(details.url) && listener(details));

  const documents = new Map();
  chrome.webNavigation.onBeforeNavigate.addListener(({ tabId, frameId }) =>
    frameId || documents.set(tabId, mainFrame(tabId))
  );
  const fronts = new Map();
  chrome.tabs.query({ active: true }).then((tabs) =>
    tabs.forEach((tab) => fronts.set(tab.windowId, [tab.id]))
  );
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) =>
    fronts.set(windowId, [tabId, fronts.get(windowId)?.[0]])
  );

  // The port is held, since one that is collected stops telling of new servers.
  let tokens, port, answered;
  const connect = (host) =>
    new Promise((resolve, reject) => {
      port = chrome.runtime.connectNative(host);
      port.onMessage.addListener((message) => resolve(tokens = message.tokens));
      port.onDisconnect.addListener(() => reject(answered = undefined));
    });
  return {
    ...Object.fromEntries(["action", "alarms", "windows"].map((name) => [name, chrome[name]])),
    // Before 27.2, `setAccessLevel` is for session storage only.
    storage: {
      session: chrome.storage.session,
      local: Object.fromEntries(
        ["get", "set", "clear"].map((name) => [name, (...args) => chrome.storage.local[name](...args)]),
      ),
    },
    runtime: {
      ...chrome.runtime,
      getURL: (path) => path ? chrome.runtime.getURL(path) : "safari-web-extension://stand-in/",
      // WebExtensionContextAPIRuntimeCocoa.mm
      sendMessage: (message) => (safari.wokenAt = Date.now(), chrome.runtime.sendMessage(message)),
      // The server takes this browser for Chrome, by its origin.
      async sendNativeMessage(host) {
        await (answered ??= connect(host));
        return { tokens: tokens.map((token) => ({ ...token, browser: "safari" })) };
      },
    },
    scripting: {
      ...chrome.scripting,
      executeScript: (given) => get(given.target.tabId).then(() => chrome.scripting.executeScript(given)),
    },
    tabs: {
      ...chrome.tabs,
      get,
      query: async (query) => permitted(...await chrome.tabs.query(query)),
      // Where nobody listens, Safari answers with nothing.
      sendMessage: (id, ...rest) =>
        (safari.unasked.size ? get(id) : Promise.resolve()).then(() => chrome.tabs.sendMessage(id, ...rest))
          .catch(() => undefined),
      // As reported of Safari: the tab becomes another as it enters or leaves an extension's page.
      async update(id, change) {
        const { url, windowId } = await chrome.tabs.get(id);
        if (!change.url || isOwnPage(url) === isOwnPage(change.url)) return chrome.tabs.update(id, change);
        const fresh = await chrome.tabs.create({ windowId, url: change.url });
        await chrome.tabs.remove(id);
        return fresh;
      },
      onActivated: changed(
        chrome.tabs.onActivated,
        (listener, info) => listener({ ...info, previousTabId: fronts.get(info.windowId)[1] }),
      ),
      // As reported of Safari: a change of address within a document may go untold.
      onUpdated: changed(
        chrome.tabs.onUpdated,
        (listener, id, { url: _, ...change }, tab) => listener(id, change, tab),
      ),
    },
    // WebExtensionAPIWebNavigationCocoa.mm has no other events that the extension could use.
    webNavigation: {
      getFrame: chrome.webNavigation.getFrame,
      getAllFrames: chrome.webNavigation.getAllFrames,
      onBeforeNavigate: navigation("onBeforeNavigate"),
      onCommitted: navigation("onCommitted"),
      // It gives no error, and names the document that the tab had.
      onErrorOccurred: changed(
        chrome.webNavigation.onErrorOccurred,
        async (listener, { tabId, frameId, url }) => {
          listener({ tabId, frameId, url, documentId: (await documents.get(tabId))?.documentId });
        },
      ),
    },
  };
})();

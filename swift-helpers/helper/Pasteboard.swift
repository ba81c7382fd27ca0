import AppKit

struct PasteboardTypes: Encodable {
  let changeCount: Int
  let items: [[String]]
}

struct PasteboardGuard: Decodable {
  let changeCount: Int
  let forbidden: [String]
}

/// The person's clipboard, while it is set aside. It never leaves this process.
enum SetAside {
  static var items: [NSPasteboardItem]?
  static var delayedRestore: DispatchWorkItem?

  static func cancelRestore() {
    delayedRestore?.cancel()
    delayedRestore = nil
  }
}

func typeNames(_ item: NSPasteboardItem) -> [String] {
  return item.types.map { (kind: NSPasteboard.PasteboardType) -> String in kind.rawValue }
}

/// Nil is an error. Taken for an empty clipboard, it would hide a concealed item and lose the rest.
func currentItems() throws -> [NSPasteboardItem] {
  if let items = NSPasteboard.general.pasteboardItems { return items }
  throw Failure(code: "failed", message: "the clipboard could not be listed")
}

/// An owner can add types without moving the change count, so they are checked again here.
func readableItems(_ guarded: PasteboardGuard) throws -> [NSPasteboardItem]? {
  let items = try currentItems()
  if NSPasteboard.general.changeCount != guarded.changeCount { return nil }
  for item in items {
    if !Set(typeNames(item)).isDisjoint(with: guarded.forbidden) { return nil }
  }
  return items
}

func listPasteboard(_ args: Nothing) throws -> PasteboardTypes {
  return try DispatchQueue.main.sync { () throws -> PasteboardTypes in
    let count = NSPasteboard.general.changeCount
    return PasteboardTypes(changeCount: count, items: try currentItems().map(typeNames))
  }
}

struct PasteboardQuery: Decodable {
  let guarded: PasteboardGuard
  let type: String?
  let image: ImageEncoding?
}

struct PasteboardContent: Encodable {
  let changed: Bool
  let texts: [String]
  let image: EncodedImage?
}

func readPasteboard(_ args: PasteboardQuery) throws -> PasteboardContent {
  return try DispatchQueue.main.sync { () throws -> PasteboardContent in
    guard let items = try readableItems(args.guarded) else {
      return PasteboardContent(changed: true, texts: [], image: nil)
    }
    var texts: [String] = []
    var image: EncodedImage?
    for item in items {
      if let name = args.type, let text = item.string(forType: NSPasteboard.PasteboardType(name)) {
        // Finder copies file references, which name no path until they are resolved.
        let file = name == "public.file-url" ? NSURL(string: text)?.filePathURL?.path : nil
        texts.append(file ?? String(text.prefix(1_000_000)))
      }
      if image == nil, let encoding = args.image,
        let kind = item.availableType(from: [.png, .tiff, NSPasteboard.PasteboardType("public.jpeg")]),
        let data = item.data(forType: kind), let picture = NSBitmapImageRep(data: data)?.cgImage
      {
        image = try? encodeImage(picture, encoding)
      }
    }
    return PasteboardContent(changed: false, texts: texts, image: image)
  }
}

struct SaveRequest: Decodable {
  let guarded: PasteboardGuard
  let maxBytes: Int
}

struct PasteboardOutcome: Encodable {
  let status: String
}

func savePasteboard(_ args: SaveRequest) throws -> PasteboardOutcome {
  return try DispatchQueue.main.sync { () throws -> PasteboardOutcome in
    SetAside.cancelRestore()
    SetAside.items = nil
    guard let items = try readableItems(args.guarded) else { return PasteboardOutcome(status: "changed") }
    var copies: [NSPasteboardItem] = []
    var bytes = 0
    for item in items {
      let fresh = NSPasteboardItem()
      for kind in item.types {
        guard let data = item.data(forType: kind) else { continue }
        bytes += data.count
        if bytes > args.maxBytes { return PasteboardOutcome(status: "too_large") }
        _ = fresh.setData(data, forType: kind)
      }
      copies.append(fresh)
    }
    if try readableItems(args.guarded) == nil { return PasteboardOutcome(status: "changed") }
    // Since macOS 15.4 the person can forbid reading, and then every item has types but no data.
    if zip(items, copies).contains(where: { !$0.types.isEmpty && $1.types.isEmpty }) {
      return PasteboardOutcome(status: "unreadable")
    }
    SetAside.items = copies
    return PasteboardOutcome(status: "saved")
  }
}

struct WriteRequest: Decodable {
  let changeCount: Int
  let text: String
  let thisMacOnly: Bool
}

struct WriteResult: Encodable {
  let changeCount: Int?
}

func writePasteboard(_ args: WriteRequest) -> WriteResult {
  return DispatchQueue.main.sync { () -> WriteResult in
    let board = NSPasteboard.general
    if board.changeCount != args.changeCount { return WriteResult(changeCount: nil) }
    SetAside.cancelRestore()
    let item = NSPasteboardItem()
    _ = item.setString(args.text, forType: .string)
    _ = item.setData(Data(), forType: NSPasteboard.PasteboardType("org.nspasteboard.TransientType"))
    let options: NSPasteboard.ContentsOptions = args.thisMacOnly ? [.currentHostOnly] : []
    let count = board.prepareForNewContents(with: options)
    if board.writeObjects([item]) { return WriteResult(changeCount: count) }
    if board.changeCount == count { _ = putBack(onto: board) }
    return WriteResult(changeCount: nil)
  }
}

struct RestoreRequest: Decodable {
  let changeCount: Int
  let clear: Bool
  let afterSeconds: Double?
}

func restorePasteboard(_ args: RestoreRequest) -> PasteboardOutcome {
  return DispatchQueue.main.sync { () -> PasteboardOutcome in
    guard let seconds = args.afterSeconds, NSPasteboard.general.changeCount == args.changeCount else {
      return restoreNow(args)
    }
    if !args.clear && SetAside.items == nil { return PasteboardOutcome(status: "lost") }
    SetAside.cancelRestore()
    let work = DispatchWorkItem { _ = restoreNow(args) }
    SetAside.delayedRestore = work
    DispatchQueue.main.asyncAfter(deadline: .now() + seconds, execute: work)
    return PasteboardOutcome(status: "later")
  }
}

func restoreNow(_ args: RestoreRequest) -> PasteboardOutcome {
  SetAside.cancelRestore()
  defer { SetAside.items = nil }
  let board = NSPasteboard.general
  if board.changeCount != args.changeCount { return PasteboardOutcome(status: "changed") }
  if args.clear { SetAside.items = nil }
  return PasteboardOutcome(status: putBack(onto: board) ? "restored" : "cleared")
}

/// The only copy of the person's clipboard is in this process.
func awaitDelayedRestore() {
  while DispatchQueue.main.sync(execute: { () -> Bool in SetAside.delayedRestore != nil }) {
    Thread.sleep(forTimeInterval: 0.2)
  }
}

/// Nothing tells whether the items' owner kept them off Universal Clipboard, so they stay on this Mac.
func putBack(onto board: NSPasteboard) -> Bool {
  // Writing an item for a second time raises an exception.
  defer { SetAside.items = nil }
  _ = board.prepareForNewContents(with: .currentHostOnly)
  guard let items = SetAside.items else { return false }
  return items.isEmpty || board.writeObjects(items)
}

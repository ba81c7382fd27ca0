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
}

func typeNames(_ item: NSPasteboardItem) -> [String] {
  return item.types.map { (kind: NSPasteboard.PasteboardType) -> String in kind.rawValue }
}

/// An owner can add types without moving the change count, so they are checked again here.
func readableItems(_ guarded: PasteboardGuard) -> [NSPasteboardItem]? {
  let items = NSPasteboard.general.pasteboardItems ?? []
  if NSPasteboard.general.changeCount != guarded.changeCount { return nil }
  for item in items {
    if !Set(typeNames(item)).isDisjoint(with: guarded.forbidden) { return nil }
  }
  return items
}

func listPasteboard(_ args: Nothing) -> PasteboardTypes {
  return DispatchQueue.main.sync { () -> PasteboardTypes in
    let count = NSPasteboard.general.changeCount
    let items = NSPasteboard.general.pasteboardItems ?? []
    return PasteboardTypes(changeCount: count, items: items.map(typeNames))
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

func readPasteboard(_ args: PasteboardQuery) -> PasteboardContent {
  return DispatchQueue.main.sync { () -> PasteboardContent in
    guard let items = readableItems(args.guarded) else {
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

func savePasteboard(_ args: SaveRequest) -> PasteboardOutcome {
  return DispatchQueue.main.sync { () -> PasteboardOutcome in
    SetAside.items = nil
    guard let items = readableItems(args.guarded) else { return PasteboardOutcome(status: "changed") }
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
    if readableItems(args.guarded) == nil { return PasteboardOutcome(status: "changed") }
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
    let item = NSPasteboardItem()
    _ = item.setString(args.text, forType: .string)
    _ = item.setData(Data(), forType: NSPasteboard.PasteboardType("org.nspasteboard.TransientType"))
    let options: NSPasteboard.ContentsOptions = args.thisMacOnly ? [.currentHostOnly] : []
    let count = board.prepareForNewContents(with: options)
    if board.writeObjects([item]) { return WriteResult(changeCount: count) }
    if let items = SetAside.items, board.changeCount == count { _ = board.writeObjects(items) }
    return WriteResult(changeCount: nil)
  }
}

struct RestoreRequest: Decodable {
  let changeCount: Int
  let clear: Bool
}

func restorePasteboard(_ args: RestoreRequest) -> PasteboardOutcome {
  return DispatchQueue.main.sync { () -> PasteboardOutcome in
    let saved = SetAside.items
    SetAside.items = nil
    let board = NSPasteboard.general
    if board.changeCount != args.changeCount { return PasteboardOutcome(status: "changed") }
    _ = board.clearContents()
    guard let items = saved, !args.clear else { return PasteboardOutcome(status: "cleared") }
    let written = items.isEmpty || board.writeObjects(items)
    return PasteboardOutcome(status: written ? "restored" : "cleared")
  }
}

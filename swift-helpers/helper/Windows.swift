import AppKit

/// In points from the top-left of the primary display. Carbon has taken the names Point and Rect.
struct ScreenPoint: Codable {
  let x: Double
  let y: Double
}

struct Frame: Codable {
  let x: Double
  let y: Double
  let width: Double
  let height: Double
}

func frameOf(_ rect: CGRect) -> Frame {
  return Frame(
    x: Double(rect.origin.x), y: Double(rect.origin.y),
    width: Double(rect.size.width), height: Double(rect.size.height))
}

/// AppKit measures upwards from the bottom of the primary display.
func primaryHeight() -> CGFloat {
  return CGDisplayBounds(CGMainDisplayID()).size.height
}

struct ScreenWindow: Encodable {
  let id: Int
  let pid: Int
  let owner: String
  let title: String?
  let layer: Int
  let alpha: Double
  let onScreen: Bool
  let frame: Frame
}

func screenWindows(_ options: CGWindowListOption, _ relativeTo: CGWindowID) throws -> [ScreenWindow] {
  // An empty list would tell the guards that no prompt is showing.
  guard let entries = CGWindowListCopyWindowInfo(options, relativeTo) as? [[String: Any]] else {
    throw Failure(code: "failed", message: "the window server gave no list")
  }
  return entries.compactMap { (entry: [String: Any]) -> ScreenWindow? in
    guard let id = entry[kCGWindowNumber as String] as? Int,
      let pid = entry[kCGWindowOwnerPID as String] as? Int,
      let bounds = entry[kCGWindowBounds as String] as? NSDictionary,
      let rect = CGRect(dictionaryRepresentation: bounds as CFDictionary)
    else { return nil }
    let owner = entry[kCGWindowOwnerName as String] as? String
    let title = entry[kCGWindowName as String] as? String
    let layer = entry[kCGWindowLayer as String] as? Int
    let alpha = entry[kCGWindowAlpha as String] as? Double
    let onScreen = entry[kCGWindowIsOnscreen as String] as? Bool
    return ScreenWindow(
      id: id, pid: pid, owner: owner ?? "", title: title, layer: layer ?? 0, alpha: alpha ?? 1,
      onScreen: onScreen ?? false, frame: frameOf(rect))
  }
}

/// Asks the window server, because the Dock and Notification Center cover whole displays with windows that
/// clicks pass through, and no rectangle shows that.
func windowNumberAt(_ x: Double, _ y: Double) -> Int {
  let point = NSPoint(x: CGFloat(x), y: primaryHeight() - CGFloat(y))
  return DispatchQueue.main.sync { () -> Int in
    return NSWindow.windowNumber(at: point, belowWindowWithWindowNumber: 0)
  }
}

struct WindowQuery: Decodable {
  let onScreenOnly: Bool
}

struct WindowList: Encodable {
  let windows: [ScreenWindow]
}

func listWindows(_ args: WindowQuery) throws -> WindowList {
  let options: CGWindowListOption = args.onScreenOnly ? .optionOnScreenOnly : .optionAll
  return WindowList(windows: try screenWindows(options, kCGNullWindowID))
}

struct WindowHit: Encodable {
  let window: ScreenWindow?
}

func findWindow(_ args: ScreenPoint) throws -> WindowHit {
  guard let id = CGWindowID(exactly: windowNumberAt(args.x, args.y)), id != kCGNullWindowID else {
    return WindowHit(window: nil)
  }
  let listed = try screenWindows(.optionIncludingWindow, id)
  return WindowHit(window: listed.first(where: { (window: ScreenWindow) -> Bool in window.id == Int(id) }))
}

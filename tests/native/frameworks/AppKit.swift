class NSApplication: NSObject {
  enum ActivationPolicy { case regular, accessory, prohibited }
  struct ActivationOptions: OptionSet { let rawValue: UInt }
  class var shared: NSApplication { unavailable() }
  func setActivationPolicy(_ policy: ActivationPolicy) -> Bool { false }
  func run() {}
}

class NSRunningApplication: NSObject {
  init?(processIdentifier: pid_t) {}
  let processIdentifier: pid_t = 0
  let localizedName: String? = nil
  let bundleIdentifier: String? = nil
  let bundleURL: URL? = nil
  let activationPolicy = NSApplication.ActivationPolicy.regular
  let isHidden = false
  let isTerminated = false
  func activate(options: NSApplication.ActivationOptions = []) -> Bool { false }
  func hide() -> Bool { false }
  func unhide() -> Bool { false }
  func terminate() -> Bool { false }
  func forceTerminate() -> Bool { false }
}

class NSWorkspace: NSObject {
  class OpenConfiguration: NSObject {
    var arguments: [String] = []
    var activates = true
    var addsToRecentItems = true
  }
  typealias Opened = (NSRunningApplication?, Error?) -> Void
  class var shared: NSWorkspace { unavailable() }
  let runningApplications: [NSRunningApplication] = []
  let frontmostApplication: NSRunningApplication? = nil
  func urlForApplication(withBundleIdentifier: String) -> URL? { nil }
  func fullPath(forApplication: String) -> String? { nil }
  func openApplication(at: URL, configuration: OpenConfiguration, completionHandler: Opened? = nil) {}
  func open(_ urls: [URL], withApplicationAt: URL, configuration: OpenConfiguration, completionHandler: Opened? = nil) {}
}

struct NSDeviceDescriptionKey: Hashable { init(_ rawValue: String) {} }
class NSScreen: NSObject {
  class var screens: [NSScreen] { [] }
  let deviceDescription: [NSDeviceDescriptionKey: Any] = [:]
  let frame = NSRect.zero
  let visibleFrame = NSRect.zero
  let backingScaleFactor: CGFloat = 1
}

class NSWindow: NSObject {
  class func windowNumber(at: NSPoint, belowWindowWithWindowNumber: Int) -> Int { 0 }
}

class NSBitmapImageRep: NSObject {
  enum FileType { case jpeg, png }
  enum PropertyKey { case compressionFactor }
  init(cgImage: CGImage) {}
  init?(data: Data) {}
  let cgImage: CGImage? = nil
  func representation(using: FileType, properties: [PropertyKey: Any]) -> Data? { nil }
}

protocol NSPasteboardWriting {}
class NSPasteboard: NSObject {
  struct PasteboardType: Hashable {
    let rawValue: String
    init(_ rawValue: String) { self.rawValue = rawValue }
    static let string = Self("public.utf8-plain-text")
    static let png = Self("public.png")
    static let tiff = Self("public.tiff")
  }
  struct ContentsOptions: OptionSet {
    let rawValue: UInt
    static let currentHostOnly = Self(rawValue: 1)
  }
  class var general: NSPasteboard { unavailable() }
  let changeCount = 0
  let pasteboardItems: [NSPasteboardItem]? = nil
  func prepareForNewContents(with options: ContentsOptions = []) -> Int { 0 }
  func writeObjects(_ objects: [NSPasteboardWriting]) -> Bool { false }
}
class NSPasteboardItem: NSObject, NSPasteboardWriting {
  let types: [NSPasteboard.PasteboardType] = []
  func availableType(from: [NSPasteboard.PasteboardType]) -> NSPasteboard.PasteboardType? { nil }
  func data(forType: NSPasteboard.PasteboardType) -> Data? { nil }
  func string(forType: NSPasteboard.PasteboardType) -> String? { nil }
  func setData(_ data: Data, forType: NSPasteboard.PasteboardType) -> Bool { false }
  func setString(_ string: String, forType: NSPasteboard.PasteboardType) -> Bool { false }
}

// Core Graphics and ScreenCaptureKit.
typealias CGDirectDisplayID = UInt32
typealias CGWindowID = UInt32
typealias CGKeyCode = UInt16

func CGMainDisplayID() -> CGDirectDisplayID { 0 }
func CGDisplayBounds(_ display: CGDirectDisplayID) -> CGRect { .zero }
func CGPreflightScreenCaptureAccess() -> Bool { false }
func CGRequestScreenCaptureAccess() -> Bool { false }
func CGSessionCopyCurrentDictionary() -> CFDictionary? { nil }
extension CGRect { init?(dictionaryRepresentation: CFDictionary) { nil } }

struct CGWindowListOption: OptionSet {
  let rawValue: UInt32
  static let optionAll: Self = []
  static let optionOnScreenOnly = Self(rawValue: 1)
  static let optionIncludingWindow = Self(rawValue: 8)
}
let kCGNullWindowID: CGWindowID = 0
let kCGWindowNumber: CFString = ""
let kCGWindowOwnerPID: CFString = ""
let kCGWindowOwnerName: CFString = ""
let kCGWindowName: CFString = ""
let kCGWindowBounds: CFString = ""
let kCGWindowLayer: CFString = ""
let kCGWindowAlpha: CFString = ""
let kCGWindowIsOnscreen: CFString = ""
func CGWindowListCopyWindowInfo(_ option: CGWindowListOption, _ relativeTo: CGWindowID) -> CFArray? { nil }

enum CGEventType: UInt32 {
  case leftMouseDown = 1, leftMouseUp, rightMouseDown, rightMouseUp, mouseMoved, leftMouseDragged, rightMouseDragged
  case flagsChanged = 12
  case otherMouseDown = 25, otherMouseUp, otherMouseDragged
}
enum CGEventField {
  case mouseEventClickState, mouseEventDeltaX, mouseEventDeltaY
  case scrollWheelEventIsContinuous, scrollWheelEventScrollPhase
}
enum CGMouseButton { case left, right, center }
enum CGEventSourceStateID { case hidSystemState }
enum CGEventTapLocation { case cghidEventTap }
enum CGScrollEventUnit { case pixel, line }
struct CGEventFlags: OptionSet {
  let rawValue: UInt64
  static let maskShift = Self(rawValue: 0x20000)
  static let maskControl = Self(rawValue: 0x40000)
  static let maskAlternate = Self(rawValue: 0x80000)
  static let maskCommand = Self(rawValue: 0x100000)
  static let maskNumericPad = Self(rawValue: 0x200000)
  static let maskSecondaryFn = Self(rawValue: 0x800000)
}
final class CGEventSource {
  init?(stateID: CGEventSourceStateID) {}
  var localEventsSuppressionInterval: Double = 0
  class func secondsSinceLastEventType(_ stateID: CGEventSourceStateID, eventType: CGEventType) -> Double { 0 }
}
final class CGEvent {
  init?(source: CGEventSource?) {}
  init?(
    mouseEventSource: CGEventSource?, mouseType: CGEventType, mouseCursorPosition: CGPoint, mouseButton: CGMouseButton
  ) {}
  init?(keyboardEventSource: CGEventSource?, virtualKey: CGKeyCode, keyDown: Bool) {}
  init?(
    scrollWheelEvent2Source: CGEventSource?, units: CGScrollEventUnit, wheelCount: UInt32, wheel1: Int32,
    wheel2: Int32, wheel3: Int32
  ) {}
  var location = CGPoint.zero
  var type = CGEventType.mouseMoved
  var flags: CGEventFlags = []
  func setIntegerValueField(_ field: CGEventField, value: Int64) {}
  func setDoubleValueField(_ field: CGEventField, value: Double) {}
  func keyboardSetUnicodeString(stringLength: Int, unicodeString: UnsafePointer<UniChar>?) {}
  func post(tap: CGEventTapLocation) {}
}

enum CGImageAlphaInfo: UInt32 { case premultipliedLast = 1, noneSkipLast = 5 }
enum CGInterpolationQuality { case high }
final class CGImage {
  let width = 0
  let height = 0
}
final class CGColorSpace {
  static let sRGB: CFString = ""
  init?(name: CFString) {}
}
final class CGContext {
  init?(
    data: UnsafeMutableRawPointer?, width: Int, height: Int, bitsPerComponent: Int, bytesPerRow: Int,
    space: CGColorSpace, bitmapInfo: UInt32
  ) {}
  var interpolationQuality = CGInterpolationQuality.high
  func setFillColor(gray: CGFloat, alpha: CGFloat) {}
  func fill(_ rect: CGRect) {}
  func draw(_ image: CGImage, in rect: CGRect, byTiling: Bool = false) {}
  func makeImage() -> CGImage? { nil }
}

let SCStreamErrorDomain = ""
enum SCCaptureResolutionType { case automatic, best, nominal }
class SCWindow: NSObject {
  let windowID: CGWindowID = 0
  let frame = CGRect.zero
}
class SCDisplay: NSObject { let displayID: CGDirectDisplayID = 0 }
class SCShareableContent: NSObject {
  let windows: [SCWindow] = []
  let displays: [SCDisplay] = []
  class func getExcludingDesktopWindows(
    _ exclude: Bool, onScreenWindowsOnly: Bool, completionHandler: @escaping (SCShareableContent?, Error?) -> Void
  ) {}
}
class SCContentFilter: NSObject {
  init(desktopIndependentWindow: SCWindow) {}
  init(display: SCDisplay, excludingWindows: [SCWindow]) {}
  let pointPixelScale: Float = 1
}
class SCStreamConfiguration: NSObject {
  var width = 0
  var height = 0
  var sourceRect = CGRect.zero
  var captureResolution = SCCaptureResolutionType.automatic
  var showsCursor = true
  var scalesToFit = false
  var ignoreShadowsSingleWindow = false
  var ignoreGlobalClipSingleWindow = false
}
class SCScreenshotManager: NSObject {
  class func captureImage(
    contentFilter: SCContentFilter, configuration: SCStreamConfiguration,
    completionHandler: ((CGImage?, Error?) -> Void)? = nil
  ) {}
}

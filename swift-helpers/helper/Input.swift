import AppKit
import ApplicationServices

struct InputStep: Decodable {
  let type: String
  let x: Double?
  let y: Double?
  let button: String?
  let clicks: Int?
  let dx: Double?
  let dy: Double?
  let phase: Int?
  let code: Int?
  let text: String?
  let ms: Double?
}

struct WindowCondition: Decodable {
  let x: Double
  let y: Double
  let windowId: Int
}

struct Preconditions: Decodable {
  let frontmostPid: Int?
  let windows: [WindowCondition]?
  let changeCount: Int?
}

struct InputRequest: Decodable {
  let steps: [InputStep]
  let require: Preconditions
  let restorePointer: Bool
}

struct InputResult: Encodable {
  let sent: Int
  let refused: String?
}

func unmetCondition(_ conditions: Preconditions) -> String? {
  if isLocked() { return "locked" }
  if let pid = conditions.frontmostPid, keyboardOwner() != pid { return "frontmost" }
  if let count = conditions.changeCount, (try? listPasteboard(Nothing()))?.changeCount != count {
    return "pasteboard"
  }
  for spot in conditions.windows ?? [] {
    if windowNumberAt(spot.x, spot.y) != spot.windowId { return "window" }
  }
  return nil
}

func sendInput(_ args: InputRequest) throws -> InputResult {
  // Without the grant, macOS drops events and reports nothing.
  guard AXIsProcessTrusted() else {
    throw Failure(code: "accessibility_denied", message: "events may not be posted")
  }
  let gesture = Gesture()
  defer { gesture.finish(restorePointer: args.restorePointer) }
  var sent = 0
  for (position, step) in args.steps.enumerated() {
    let presses = ["down", "keyDown", "text"].contains(step.type)
    if presses || position == 0, let reason = unmetCondition(args.require) {
      return InputResult(sent: sent, refused: reason)
    }
    try gesture.play(step)
    if presses || step.type == "wheel" { sent += 1 }
  }
  return InputResult(sent: sent, refused: nil)
}

let modifierFlags: [CGKeyCode: CGEventFlags] = [
  55: .maskCommand, 56: .maskShift, 58: .maskAlternate, 59: .maskControl,
]
let arrowKeys: Set<CGKeyCode> = [123, 124, 125, 126]
/// F1 to F12 and the navigation block, which a keyboard sends with the Fn flag.
let functionKeys: Set<CGKeyCode> = [
  122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 114, 115, 116, 117, 119, 121,
]

/// Posts events, and knows what they left held.
final class Gesture {
  static var lastPost: Double?

  private let source = CGEventSource(stateID: .hidSystemState)
  private let start: CGPoint = CGEvent(source: nil)?.location ?? CGPoint.zero
  private var pointer: CGPoint?
  private var heldButton: CGMouseButton?
  private var heldKeys: [CGKeyCode] = []

  init() {
    // By default each event would shut out the person's own input for a quarter of a second.
    source?.localEventsSuppressionInterval = 0
  }

  func play(_ step: InputStep) throws {
    switch step.type {
    case "move":
      try move(to: pointOf(step))
    case "down", "up":
      let button: CGMouseButton = step.button == "right" ? .right : step.button == "middle" ? .center : .left
      try press(button, down: step.type == "down", at: pointOf(step), clicks: step.clicks ?? 1)
    case "wheel":
      try scroll(step)
    case "keyDown", "keyUp":
      guard let code = CGKeyCode(exactly: step.code ?? -1) else { throw malformed() }
      try key(code, down: step.type == "keyDown")
    case "text":
      try enter(Array((step.text ?? "").utf16))
    case "wait":
      Thread.sleep(forTimeInterval: (step.ms ?? 0) / 1000)
    default:
      throw malformed()
    }
  }

  /// However the steps ended, nothing stays down.
  func finish(restorePointer: Bool) {
    if let button = heldButton { try? press(button, down: false, at: pointer ?? start, clicks: 1) }
    for code in heldKeys.reversed() { try? key(code, down: false) }
    if restorePointer && pointer != nil { try? move(to: start) }
  }

  private func malformed() -> Failure {
    return Failure(code: "bad_request", message: "a step is malformed")
  }

  private func pointOf(_ step: InputStep) throws -> CGPoint {
    guard let x = step.x, let y = step.y else { throw malformed() }
    return CGPoint(x: x, y: y)
  }

  private func move(to point: CGPoint) throws {
    var kind: CGEventType = .mouseMoved
    if let button = heldButton {
      kind = button == .left ? .leftMouseDragged : button == .right ? .rightMouseDragged : .otherMouseDragged
    }
    let event = CGEvent(
      mouseEventSource: source, mouseType: kind, mouseCursorPosition: point, mouseButton: heldButton ?? .left)
    if let last = pointer {
      event?.setDoubleValueField(.mouseEventDeltaX, value: Double(point.x - last.x))
      event?.setDoubleValueField(.mouseEventDeltaY, value: Double(point.y - last.y))
    }
    try post(event, [])
    pointer = point
  }

  private func press(_ button: CGMouseButton, down: Bool, at point: CGPoint, clicks: Int) throws {
    var kind: CGEventType = down ? .otherMouseDown : .otherMouseUp
    if button == .left { kind = down ? .leftMouseDown : .leftMouseUp }
    if button == .right { kind = down ? .rightMouseDown : .rightMouseUp }
    let event = CGEvent(
      mouseEventSource: source, mouseType: kind, mouseCursorPosition: point, mouseButton: button)
    event?.setIntegerValueField(.mouseEventClickState, value: Int64(clicks))
    try post(event, [])
    pointer = point
    heldButton = down ? button : nil
  }

  private func scroll(_ step: InputStep) throws {
    let point = try pointOf(step)
    guard let dx = Int32(exactly: (step.dx ?? 0).rounded()), let dy = Int32(exactly: (step.dy ?? 0).rounded())
    else { throw malformed() }
    let event = CGEvent(
      scrollWheelEvent2Source: source, units: .pixel, wheelCount: 2, wheel1: dy, wheel2: dx, wheel3: 0)
    event?.location = point
    event?.setIntegerValueField(.scrollWheelEventIsContinuous, value: 1)
    event?.setIntegerValueField(.scrollWheelEventScrollPhase, value: Int64(step.phase ?? 0))
    try post(event, [])
    pointer = point
  }

  private func key(_ code: CGKeyCode, down: Bool) throws {
    let event = CGEvent(keyboardEventSource: source, virtualKey: code, keyDown: down)
    heldKeys.removeAll(where: { (held: CGKeyCode) -> Bool in held == code })
    if down { heldKeys.append(code) }
    var extra: CGEventFlags = []
    if modifierFlags[code] != nil { event?.type = .flagsChanged }
    if functionKeys.contains(code) { extra = [.maskSecondaryFn] }
    if arrowKeys.contains(code) { extra = [.maskSecondaryFn, .maskNumericPad] }
    try post(event, extra)
  }

  private func enter(_ units: [UInt16]) throws {
    // macOS cuts a longer payload short. With Command held, key code 0 would be a shortcut: Quit, on AZERTY.
    if units.isEmpty || units.count > 20 || !heldKeys.isEmpty { throw malformed() }
    for down in [true, false] {
      let event = CGEvent(keyboardEventSource: source, virtualKey: 0, keyDown: down)
      event?.keyboardSetUnicodeString(stringLength: units.count, unicodeString: units)
      try post(event, [])
    }
  }

  /// Flags are set on every event, or it would inherit whatever the system believes to be held.
  private func post(_ made: CGEvent?, _ extra: CGEventFlags) throws {
    guard let event = made else { throw Failure(code: "failed", message: "an event could not be made") }
    var flags = extra
    for code in heldKeys {
      if let flag = modifierFlags[code] { flags.insert(flag) }
    }
    event.flags = flags
    event.post(tap: .cghidEventTap)
    Gesture.lastPost = ProcessInfo.processInfo.systemUptime
  }
}

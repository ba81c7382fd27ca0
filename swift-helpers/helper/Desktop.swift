import AppKit
import ApplicationServices
import Carbon

struct HelperStatus: Encodable {
  let accessibility: Bool
  let screenRecording: Bool
  let lineage: [Int]
  let responsiblePid: Int?
  let system: String
}

func readStatus(_ args: Nothing) -> HelperStatus {
  var lineage: [Int] = []
  var ancestor = getppid()
  while ancestor > 1 && lineage.count < 64 {
    lineage.append(Int(ancestor))
    ancestor = parentOf(ancestor)
  }
  return HelperStatus(
    accessibility: AXIsProcessTrusted(), screenRecording: CGPreflightScreenCaptureAccess(),
    lineage: lineage, responsiblePid: responsibleProcess(),
    system: ProcessInfo.processInfo.operatingSystemVersionString)
}

struct AccessRequest: Decodable {
  let kind: String
}

func requestAccess(_ args: AccessRequest) throws -> Nothing {
  switch args.kind {
  case "accessibility": _ = AXIsProcessTrustedWithOptions(["AXTrustedCheckOptionPrompt": true] as CFDictionary)
  case "screenRecording": _ = CGRequestScreenCaptureAccess()
  default: throw Failure(code: "bad_request", message: "there is no such permission")
  }
  return Nothing()
}

func parentOf(_ pid: pid_t) -> pid_t {
  var info = kinfo_proc()
  var size = MemoryLayout<kinfo_proc>.stride
  var name: [Int32] = [CTL_KERN, KERN_PROC, KERN_PROC_PID, pid]
  return sysctl(&name, 4, &info, &size, nil, 0) == 0 ? info.kp_eproc.e_ppid : 0
}

/// The process whose permissions the helper uses. The call is private, so it is looked up, not linked.
func responsibleProcess() -> Int? {
  typealias Lookup = @convention(c) (pid_t) -> pid_t
  guard let symbol = dlsym(dlopen(nil, RTLD_NOW), "responsibility_get_pid_responsible_for_pid") else {
    return nil
  }
  let pid = unsafeBitCast(symbol, to: Lookup.self)(getpid())
  return pid > 1 ? Int(pid) : nil
}

/// The app that keystrokes would reach. A prompt or Spotlight can hold the keyboard without being frontmost.
func keyboardOwner() -> Int? {
  let system = AXUIElementCreateSystemWide()
  _ = AXUIElementSetMessagingTimeout(system, 0.25)
  var value: CFTypeRef?
  var pid: pid_t = 0
  if AXUIElementCopyAttributeValue(system, "AXFocusedApplication" as CFString, &value) == .success,
    let focused = value, CFGetTypeID(focused) == AXUIElementGetTypeID(),
    AXUIElementGetPid(focused as! AXUIElement, &pid) == .success
  {
    // A save panel is drawn by a service, on behalf of the frontmost app.
    let kind = NSRunningApplication(processIdentifier: pid)?.bundleURL?.pathExtension
    if kind != "xpc" { return Int(pid) }
  }
  return DispatchQueue.main.sync { () -> Int? in
    guard let app = NSWorkspace.shared.frontmostApplication else { return nil }
    return Int(app.processIdentifier)
  }
}

func isLocked() -> Bool {
  guard let session = CGSessionCopyCurrentDictionary() as? [String: Any] else { return true }
  let locked = session["CGSSessionScreenIsLocked"] as? Bool
  let onConsole = session["kCGSSessionOnConsoleKey"] as? Bool
  return locked == true || onConsole == false
}

struct RunningApp: Encodable {
  let pid: Int
  let name: String
  let bundleId: String?
  let path: String?
  let regular: Bool
  let hidden: Bool
}

func runningApps() -> [RunningApp] {
  return NSWorkspace.shared.runningApplications.compactMap { (app: NSRunningApplication) -> RunningApp? in
    if app.isTerminated || app.processIdentifier <= 0 { return nil }
    return RunningApp(
      pid: Int(app.processIdentifier), name: app.localizedName ?? "", bundleId: app.bundleIdentifier,
      path: app.bundleURL?.resolvingSymlinksInPath().path, regular: app.activationPolicy == .regular,
      hidden: app.isHidden)
  }
}

struct Display: Encodable {
  let id: Int
  let frame: Frame
  let visibleFrame: Frame
  let scale: Double
}

func flipped(_ rect: NSRect) -> Frame {
  return frameOf(CGRect(x: rect.minX, y: primaryHeight() - rect.maxY, width: rect.width, height: rect.height))
}

func activeDisplays() -> [Display] {
  return NSScreen.screens.map { (screen: NSScreen) -> Display in
    let number = screen.deviceDescription[NSDeviceDescriptionKey("NSScreenNumber")] as? NSNumber
    return Display(
      id: number?.intValue ?? 0, frame: flipped(screen.frame), visibleFrame: flipped(screen.visibleFrame),
      scale: Double(screen.backingScaleFactor))
  }
}

struct DesktopState: Encodable {
  let frontmostPid: Int?
  let locked: Bool
  let secureInput: Bool
  let idleSeconds: Double
  let secondsSinceOwnInput: Double?
  let apps: [RunningApp]
  let displays: [Display]
}

func readDesktop(_ args: Nothing) -> DesktopState {
  let owner = keyboardOwner()
  return DispatchQueue.main.sync { () -> DesktopState in
    let apps = runningApps()
    let displays = activeDisplays()
    // kCGAnyInputEventType is a macro that Swift does not import.
    let anyInput = CGEventType(rawValue: ~0)!
    let idle = CGEventSource.secondsSinceLastEventType(.hidSystemState, eventType: anyInput)
    let own = Gesture.lastPost.map { (time: Double) -> Double in ProcessInfo.processInfo.systemUptime - time }
    return DesktopState(
      frontmostPid: owner, locked: isLocked(), secureInput: IsSecureEventInputEnabled(), idleSeconds: idle,
      secondsSinceOwnInput: own, apps: apps, displays: displays)
  }
}

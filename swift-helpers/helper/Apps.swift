import AppKit
import ApplicationServices

struct AppQuery: Decodable {
  let query: String
}

struct InstalledApp: Encodable {
  let path: String
  let name: String
  let bundleId: String?
  let frameworks: [String]
}

struct LocatedApp: Encodable {
  let app: InstalledApp?
}

func locateApp(_ args: AppQuery) -> LocatedApp {
  var path: String? = args.query
  if !args.query.hasPrefix("/") {
    // Deprecated, but nothing else asks Launch Services for an app by its name.
    path = NSWorkspace.shared.urlForApplication(withBundleIdentifier: args.query)?.path
      ?? NSWorkspace.shared.fullPath(forApplication: args.query)
  }
  guard let found = path else { return LocatedApp(app: nil) }
  let url = URL(fileURLWithPath: found).resolvingSymlinksInPath()
  guard url.pathExtension == "app", let bundle = Bundle(url: url) else { return LocatedApp(app: nil) }
  let frameworks = try? FileManager.default.contentsOfDirectory(atPath: url.path + "/Contents/Frameworks")
  return LocatedApp(
    app: InstalledApp(
      path: url.path, name: url.deletingPathExtension().lastPathComponent, bundleId: bundle.bundleIdentifier,
      frameworks: frameworks ?? []))
}

struct ProcessQuery: Decodable {
  let pid: Int
}

struct Program: Encodable {
  let name: String
  let path: String
  let bundleId: String?
}

struct IdentifiedProgram: Encodable {
  let program: Program?
}

func identifyProgram(_ args: ProcessQuery) -> IdentifiedProgram {
  // PROC_PIDPATHINFO_MAXSIZE is a macro that Swift does not import.
  var buffer = [CChar](repeating: 0, count: 4096)
  guard let pid = pid_t(exactly: args.pid), proc_pidpath(pid, &buffer, 4096) > 0 else {
    return IdentifiedProgram(program: nil)
  }
  let executable = String(cString: buffer)
  let path = executable.range(of: "/Contents/MacOS/", options: .backwards).map {
    (found: Range<String.Index>) -> String in String(executable[..<found.lowerBound])
  }
  let bundleId = path.flatMap { (path: String) -> String? in Bundle(path: path)?.bundleIdentifier }
  let name = URL(fileURLWithPath: executable).lastPathComponent
  return IdentifiedProgram(program: Program(name: name, path: path ?? executable, bundleId: bundleId))
}

struct LaunchRequest: Decodable {
  let path: String
  let arguments: [String]
  let documents: [String]
  let activate: Bool
}

struct LaunchResult: Encodable {
  let pid: Int
}

func launchApp(_ args: LaunchRequest) throws -> LaunchResult {
  let configuration = NSWorkspace.OpenConfiguration()
  configuration.arguments = args.arguments
  configuration.activates = args.activate
  configuration.addsToRecentItems = false
  let url = URL(fileURLWithPath: args.path)
  let documents = args.documents.map { (path: String) -> URL in URL(fileURLWithPath: path) }
  let launched = Pending<NSRunningApplication>()
  if documents.isEmpty {
    NSWorkspace.shared.openApplication(at: url, configuration: configuration) { app, problem in
      launched.finish(app, problem)
    }
  } else {
    NSWorkspace.shared.open(documents, withApplicationAt: url, configuration: configuration) { app, problem in
      launched.finish(app, problem)
    }
  }
  let app = try launched.wait(seconds: 20)
  return LaunchResult(pid: Int(app.processIdentifier))
}

struct AppAction: Decodable {
  let pid: Int
  let action: String
}

/// Each of these only asks. The caller watches for the effect.
func actOnApp(_ args: AppAction) throws -> Nothing {
  guard let pid = pid_t(exactly: args.pid), let app = NSRunningApplication(processIdentifier: pid) else {
    throw Failure(code: "gone", message: "the app is not running")
  }
  switch args.action {
  case "activate":
    _ = app.activate(options: [])
    // Since macOS 14 the frontmost app may refuse to yield, but not to an accessibility client.
    _ = AXUIElementSetAttributeValue(AXUIElementCreateApplication(pid), "AXFrontmost" as CFString, kCFBooleanTrue)
  case "hide": _ = app.hide()
  case "unhide": _ = app.unhide()
  case "terminate": _ = app.terminate()
  case "forceTerminate": _ = app.forceTerminate()
  default: throw Failure(code: "bad_request", message: "there is no such action")
  }
  return Nothing()
}

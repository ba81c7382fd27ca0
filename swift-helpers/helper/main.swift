// noracu's helper: what JXA does badly. It offers primitives and decides nothing.
// Its protocol is lib/desktop/native/helper-protocol.ts.
import AppKit

// Ctrl-C and a client's stop signal reach the whole process group.
// The helper ends when its input does, never within a gesture.
signal(SIGINT, SIG_IGN)
signal(SIGHUP, SIG_IGN)
signal(SIGTERM, SIG_IGN)

// Hit tests and captures need the window server connection that this opens.
let application = NSApplication.shared
_ = application.setActivationPolicy(.prohibited)

// App Nap would stretch the pauses of a gesture.
let activity = ProcessInfo.processInfo.beginActivity(
  options: .userInitiatedAllowingIdleSystemSleep, reason: "Serving requests")

// Requests run on their own thread, because NSWorkspace goes stale unless the main run loop turns.
Thread.detachNewThread { serveRequests() }
application.run()

import Foundation

struct Failure: Error, Encodable {
  let code: String
  let message: String
}

struct Nothing: Codable {}

struct Envelope: Decodable {
  let id: Int
  let op: String
}

struct Request<Args: Decodable>: Decodable {
  let args: Args
}

struct Reply<Payload: Encodable>: Encodable {
  let id: Int
  let result: Payload?
  let error: Failure?
}

struct Exchange {
  let id: Int
  let line: Data

  func answer<Args: Decodable, Payload: Encodable>(_ operation: (Args) throws -> Payload) throws -> Data {
    guard let request = try? JSONDecoder().decode(Request<Args>.self, from: line) else {
      throw Failure(code: "bad_request", message: "the arguments do not fit the operation")
    }
    let result = try operation(request.args)
    return try JSONEncoder().encode(Reply<Payload>(id: id, result: result, error: nil))
  }
}

func route(_ op: String, _ exchange: Exchange) throws -> Data {
  switch op {
  case "status": return try exchange.answer(readStatus)
  case "requestAccess": return try exchange.answer(requestAccess)
  case "identify": return try exchange.answer(identifyProgram)
  case "desktop": return try exchange.answer(readDesktop)
  case "windows": return try exchange.answer(listWindows)
  case "windowAt": return try exchange.answer(findWindow)
  case "layout": return try exchange.answer(readLayout)
  case "input": return try exchange.answer(sendInput)
  case "capture": return try exchange.answer(captureScreen)
  case "pasteboardTypes": return try exchange.answer(listPasteboard)
  case "pasteboardRead": return try exchange.answer(readPasteboard)
  case "pasteboardSave": return try exchange.answer(savePasteboard)
  case "pasteboardWrite": return try exchange.answer(writePasteboard)
  case "pasteboardRestore": return try exchange.answer(restorePasteboard)
  case "locateApp": return try exchange.answer(locateApp)
  case "launch": return try exchange.answer(launchApp)
  case "appAction": return try exchange.answer(actOnApp)
  case "dialogOpen": return try exchange.answer(openDialog)
  case "dialogAnswer": return try exchange.answer(readDialog)
  case "dialogClose": return try exchange.answer(closeDialog)
  default: throw Failure(code: "bad_request", message: "there is no such operation")
  }
}

func respond(to line: Data) -> Data? {
  guard let envelope = try? JSONDecoder().decode(Envelope.self, from: line) else { return nil }
  do {
    return try route(envelope.op, Exchange(id: envelope.id, line: line))
  } catch {
    let failure = (error as? Failure) ?? Failure(code: "failed", message: error.localizedDescription)
    return try? JSONEncoder().encode(Reply<Nothing>(id: envelope.id, result: nil, error: failure))
  }
}

func serveRequests() {
  while let line = readLine() {
    autoreleasepool { () -> Void in
      guard var reply = respond(to: Data(line.utf8)) else { return }
      reply.append(contentsOf: [UInt8(10)])
      try? FileHandle.standardOutput.write(contentsOf: reply)
    }
  }
  _ = closeDialog(Nothing())
  // Events that were posted a moment ago are lost if their sender exits at once.
  Thread.sleep(forTimeInterval: 0.05)
  awaitDelayedRestore()
  exit(0)
}

/// Carries the result of a completion handler back to the thread that waits for it.
final class Pending<Value>: @unchecked Sendable {
  private let done = DispatchSemaphore(value: 0)
  private var value: Value?
  private var problem: Error?

  func finish(_ value: Value?, _ problem: Error?) {
    self.value = value
    self.problem = problem
    done.signal()
  }

  func wait(seconds: Double) throws -> Value {
    if done.wait(timeout: .now() + seconds) == .timedOut {
      throw Failure(code: "no_answer", message: "the system did not answer in time")
    }
    if let problem = problem { throw problem }
    guard let value = value else { throw Failure(code: "failed", message: "the system returned nothing") }
    return value
  }
}

import Foundation

/// The system draws this alert in UserNotificationCenter, to which no noracu sends input.
enum Question {
  static var alert: CFUserNotification?
}

struct DialogRequest: Decodable {
  let title: String
  let message: String
  let seconds: Double
}

struct DialogState: Encodable {
  let answer: String
}

func openDialog(_ args: DialogRequest) throws -> Nothing {
  _ = closeDialog(Nothing())
  // Return picks the default button and Escape may pick the alternate one, so Allow is neither.
  // Apple documents the other button only as a third one.
  let contents: [CFString: Any] = [
    kCFUserNotificationAlertHeaderKey: args.title,
    kCFUserNotificationAlertMessageKey: args.message,
    kCFUserNotificationDefaultButtonTitleKey: "Don't Allow",
    kCFUserNotificationAlternateButtonTitleKey: "Cancel",
    kCFUserNotificationOtherButtonTitleKey: "Allow",
  ]
  var problem: Int32 = 0
  let alert: CFUserNotification? = CFUserNotificationCreate(
    nil, args.seconds, CFOptionFlags(kCFUserNotificationCautionAlertLevel), &problem, contents as CFDictionary)
  if alert == nil || problem != 0 { throw Failure(code: "failed", message: "the dialog could not be shown") }
  Question.alert = alert
  return Nothing()
}

func readDialog(_ args: Nothing) -> DialogState {
  guard let alert = Question.alert else { return DialogState(answer: "refused") }
  var response: CFOptionFlags = 0
  // A timeout of 0 would wait for ever.
  if CFUserNotificationReceiveResponse(alert, 0.02, &response) != 0 { return DialogState(answer: "pending") }
  Question.alert = nil
  let allowed = (response & 0x3) == CFOptionFlags(kCFUserNotificationOtherResponse)
  return DialogState(answer: allowed ? "allowed" : "refused")
}

func closeDialog(_ args: Nothing) -> Nothing {
  if let alert = Question.alert { _ = CFUserNotificationCancel(alert) }
  Question.alert = nil
  return Nothing()
}

// Core Foundation, libSystem, and what Foundation has only on a Mac.
@_exported import Foundation

// Linux has no toll-free bridging, so the Foundation classes stand in.
typealias CFString = NSString
typealias CFData = NSData
typealias CFArray = NSArray
typealias CFDictionary = NSDictionary
typealias CFTypeRef = AnyObject
typealias CFTypeID = UInt
typealias CFOptionFlags = UInt
final class CFAllocator {}
final class CFBoolean {}
final class CFUserNotification {}

func unavailable<Value>() -> Value { fatalError() }

let kCFBooleanTrue: CFBoolean! = nil
func CFGetTypeID(_ cf: CFTypeRef!) -> CFTypeID { 0 }

let kCFUserNotificationAlertHeaderKey: CFString! = nil
let kCFUserNotificationAlertMessageKey: CFString! = nil
let kCFUserNotificationDefaultButtonTitleKey: CFString! = nil
let kCFUserNotificationAlternateButtonTitleKey: CFString! = nil
let kCFUserNotificationOtherButtonTitleKey: CFString! = nil
let kCFUserNotificationCautionAlertLevel: CFOptionFlags = 2
let kCFUserNotificationOtherResponse: CFOptionFlags = 2
func CFUserNotificationCreate(
  _ allocator: CFAllocator!, _ timeout: Double, _ flags: CFOptionFlags, _ error: UnsafeMutablePointer<Int32>!,
  _ dictionary: CFDictionary!
) -> CFUserNotification! { nil }
func CFUserNotificationReceiveResponse(
  _ notification: CFUserNotification!, _ timeout: Double, _ flags: UnsafeMutablePointer<CFOptionFlags>!
) -> Int32 { 0 }
func CFUserNotificationCancel(_ notification: CFUserNotification!) -> Int32 { 0 }

struct eproc { var e_ppid: pid_t = 0 }
struct kinfo_proc { var kp_eproc = eproc() }
let CTL_KERN: Int32 = 1
let KERN_PROC: Int32 = 14
let KERN_PROC_PID: Int32 = 1
func sysctl(
  _ name: UnsafeMutablePointer<Int32>!, _ count: UInt32, _ old: UnsafeMutableRawPointer!,
  _ oldSize: UnsafeMutablePointer<Int>!, _ new: UnsafeMutableRawPointer!, _ newSize: Int
) -> Int32 { 0 }
func proc_pidpath(_ pid: Int32, _ buffer: UnsafeMutableRawPointer!, _ size: UInt32) -> Int32 { 0 }

func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result { try body() }
struct Selector {}
func NSSelectorFromString(_ name: String) -> Selector { Selector() }
extension NSObject {
  func responds(to selector: Selector!) -> Bool { false }
  func setValue(_ value: Any?, forKey key: String) {}
}
extension ProcessInfo {
  struct ActivityOptions: OptionSet {
    let rawValue: UInt64
    static let userInitiatedAllowingIdleSystemSleep = Self(rawValue: 0xEF_FFFF)
  }
  func beginActivity(options: ActivityOptions, reason: String) -> NSObjectProtocol { unavailable() }
}

protocol NSExtensionRequestHandling { func beginRequest(with context: NSExtensionContext) }
class NSExtensionItem: NSObject { var userInfo: [AnyHashable: Any]? }
class NSExtensionContext: NSObject {
  func completeRequest(returningItems items: [Any]?, completionHandler: ((Bool) -> Void)? = nil) {}
}
let SFExtensionMessageKey = ""

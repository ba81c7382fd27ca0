// The accessibility client API, and Carbon's text input sources.
final class AXUIElement {}
enum AXError { case success, failure }
func AXIsProcessTrusted() -> Bool { false }
func AXIsProcessTrustedWithOptions(_ options: CFDictionary?) -> Bool { false }
func AXUIElementGetTypeID() -> CFTypeID { 0 }
func AXUIElementCreateApplication(_ pid: pid_t) -> AXUIElement { unavailable() }
func AXUIElementCreateSystemWide() -> AXUIElement { unavailable() }
func AXUIElementGetPid(_ element: AXUIElement, _ pid: UnsafeMutablePointer<pid_t>) -> AXError { .success }
func AXUIElementSetMessagingTimeout(_ element: AXUIElement, _ seconds: Float) -> AXError { .success }
func AXUIElementCopyAttributeValue(
  _ element: AXUIElement, _ attribute: CFString, _ value: UnsafeMutablePointer<CFTypeRef?>
) -> AXError { .success }
func AXUIElementSetAttributeValue(_ element: AXUIElement, _ attribute: CFString, _ value: CFTypeRef) -> AXError {
  .success
}

typealias UniChar = UInt16
typealias OSStatus = Int32
final class TISInputSource {}
struct UCKeyboardLayout {}
let noErr: OSStatus = 0
let cmdKey = 256
let shiftKey = 512
let optionKey = 2048
let kUCKeyActionDown = 0
let kTISPropertyInputSourceID: CFString! = nil
let kTISPropertyUnicodeKeyLayoutData: CFString! = nil
func IsSecureEventInputEnabled() -> Bool { false }
func LMGetKbdType() -> UInt8 { 0 }
func TISCopyCurrentKeyboardInputSource() -> Unmanaged<TISInputSource>! { nil }
func TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> Unmanaged<TISInputSource>! { nil }
func TISGetInputSourceProperty(_ source: TISInputSource!, _ key: CFString!) -> UnsafeMutableRawPointer! { nil }
func UCKeyTranslate(
  _ layout: UnsafePointer<UCKeyboardLayout>!, _ code: UInt16, _ action: UInt16, _ modifiers: UInt32,
  _ keyboardType: UInt32, _ options: UInt32, _ deadKeyState: UnsafeMutablePointer<UInt32>!, _ maxLength: Int,
  _ length: UnsafeMutablePointer<Int>!, _ string: UnsafeMutablePointer<UniChar>!
) -> OSStatus { 0 }

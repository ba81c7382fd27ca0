import Carbon
import Foundation

struct LayoutKey: Encodable {
  let code: Int
  let plain: String
  let shift: String
  let option: String
  let shiftOption: String
  let command: String
}

struct KeyLayout: Encodable {
  let id: String
  let composes: Bool
  let keys: [LayoutKey]
}

func readLayout(_ args: Nothing) throws -> KeyLayout {
  // Text Input Sources trap off the main thread.
  let layout = DispatchQueue.main.sync { () -> KeyLayout? in
    // An input method has no table of its own, and the layout under it may hold phonetic signs.
    return layoutOf(TISCopyCurrentKeyboardInputSource()?.takeRetainedValue(), composes: false)
      ?? layoutOf(TISCopyCurrentASCIICapableKeyboardLayoutInputSource()?.takeRetainedValue(), composes: true)
  }
  guard let found = layout else { throw Failure(code: "failed", message: "the keyboard has no layout") }
  return found
}

func layoutOf(_ candidate: TISInputSource?, composes: Bool) -> KeyLayout? {
  guard let source = candidate,
    let rawTable = TISGetInputSourceProperty(source, kTISPropertyUnicodeKeyLayoutData),
    let rawId = TISGetInputSourceProperty(source, kTISPropertyInputSourceID)
  else { return nil }
  // The source owns both properties.
  defer { withExtendedLifetime(source) {} }
  let table = Unmanaged<CFData>.fromOpaque(rawTable).takeUnretainedValue() as Data
  let id = Unmanaged<CFString>.fromOpaque(rawId).takeUnretainedValue() as String
  var keys: [LayoutKey] = []
  for code in 0..<128 {
    keys.append(
      LayoutKey(
        code: code, plain: translate(table, code, 0), shift: translate(table, code, shiftKey),
        option: translate(table, code, optionKey), shiftOption: translate(table, code, shiftKey | optionKey),
        command: translate(table, code, cmdKey)))
  }
  return KeyLayout(id: id, composes: composes, keys: keys)
}

/// Empty for a dead key, which types nothing by itself.
func translate(_ table: Data, _ code: Int, _ modifiers: Int) -> String {
  return table.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> String in
    guard let layout = bytes.baseAddress?.assumingMemoryBound(to: UCKeyboardLayout.self) else { return "" }
    var deadKeys: UInt32 = 0
    var length = 0
    var units = [UniChar](repeating: 0, count: 8)
    let status = UCKeyTranslate(
      layout, UInt16(code), UInt16(kUCKeyActionDown), UInt32((modifiers >> 8) & 0xFF),
      UInt32(LMGetKbdType()), 0, &deadKeys, 8, &length, &units)
    return status == noErr ? String(utf16CodeUnits: units, count: length) : ""
  }
}

import AppKit
import ScreenCaptureKit

struct ImageEncoding: Decodable {
  let format: String
  let maxSide: Int?
  let maxBytes: Int?
}

struct EncodedImage: Encodable {
  let base64: String
  let width: Int
  let height: Int
}

struct CaptureRequest: Decodable {
  let windowId: Int?
  let displayId: Int?
  let region: Frame?
  let encodings: [ImageEncoding]
}

struct CaptureResult: Encodable {
  let frame: Frame
  let images: [EncodedImage]
}

/// While one process that has captured is alive, another's capture never returns. Only exiting frees the lock.
enum CaptureLock {
  static let file = open(NSTemporaryDirectory() + "noracu-capture.lock", O_RDWR | O_CREAT, 0o600)

  static func take(seconds: Double) throws {
    if file < 0 { throw Failure(code: "failed", message: "the capture lock could not be opened") }
    let end = ProcessInfo.processInfo.systemUptime + seconds
    while flock(file, LOCK_EX | LOCK_NB) != 0 {
      if ProcessInfo.processInfo.systemUptime > end {
        throw Failure(code: "no_answer", message: "another noracu is capturing")
      }
      Thread.sleep(forTimeInterval: 0.01)
    }
  }
}

func captureScreen(_ args: CaptureRequest) throws -> CaptureResult {
  try CaptureLock.take(seconds: 8)
  do {
    return try takeCapture(args)
  } catch {
    let problem = error as NSError
    // SCStreamErrorUserDeclined
    if problem.domain == SCStreamErrorDomain && problem.code == -3801 {
      throw Failure(code: "screen_recording_denied", message: "the screen may not be captured")
    }
    throw error
  }
}

func takeCapture(_ args: CaptureRequest) throws -> CaptureResult {
  let listing = Pending<SCShareableContent>()
  SCShareableContent.getExcludingDesktopWindows(false, onScreenWindowsOnly: false) { content, problem in
    listing.finish(content, problem)
  }
  let content = try listing.wait(seconds: 4)

  let configuration = SCStreamConfiguration()
  let filter: SCContentFilter
  var area: CGRect
  if let window = content.windows.first(where: { Int($0.windowID) == args.windowId }) {
    filter = SCContentFilter(desktopIndependentWindow: window)
    area = window.frame
  } else if let display = content.displays.first(where: { Int($0.displayID) == args.displayId }) {
    filter = SCContentFilter(display: display, excludingWindows: [])
    let bounds = CGDisplayBounds(display.displayID)
    area = bounds
    if let region = args.region {
      area = CGRect(x: region.x, y: region.y, width: region.width, height: region.height)
      configuration.sourceRect = area.offsetBy(dx: -bounds.minX, dy: -bounds.minY)
    }
  } else {
    throw Failure(code: "gone", message: "there is no such window or display")
  }
  let scale = CGFloat(filter.pointPixelScale)
  configuration.width = max(1, Int((area.width * scale).rounded()))
  configuration.height = max(1, Int((area.height * scale).rounded()))
  configuration.showsCursor = false
  // The picture must fill exactly the frame that is reported, also for a window that is partly off the screen.
  configuration.captureResolution = .best
  configuration.scalesToFit = true
  configuration.ignoreShadowsSingleWindow = true
  configuration.ignoreGlobalClipSingleWindow = true
  // A child window that reaches beyond its parent would shrink the picture, and shift every point read off it.
  // The property came with macOS 14.2, so it is set by name, which any SDK compiles.
  if args.windowId != nil && configuration.responds(to: NSSelectorFromString("setIncludeChildWindows:")) {
    configuration.setValue(NSNumber(value: false), forKey: "includeChildWindows")
  }

  let shot = Pending<CGImage>()
  SCScreenshotManager.captureImage(contentFilter: filter, configuration: configuration) { image, problem in
    shot.finish(image, problem)
  }
  let picture = try shot.wait(seconds: 4)
  var images: [EncodedImage] = []
  for encoding in args.encodings { images.append(try encodeImage(picture, encoding)) }
  return CaptureResult(frame: frameOf(area), images: images)
}

func encodeImage(_ image: CGImage, _ encoding: ImageEncoding) throws -> EncodedImage {
  let longest = max(image.width, image.height, 1)
  var factor = min(1.0, Double(encoding.maxSide ?? longest) / Double(longest))
  while true {
    let width = max(1, Int((Double(image.width) * factor).rounded()))
    let height = max(1, Int((Double(image.height) * factor).rounded()))
    guard let data = imageData(image, width, height, jpeg: encoding.format == "jpeg") else {
      throw Failure(code: "failed", message: "the image could not be encoded")
    }
    if data.count <= (encoding.maxBytes ?? Int.max) || max(width, height) <= 64 {
      return EncodedImage(base64: data.base64EncodedString(), width: width, height: height)
    }
    factor *= 0.8
  }
}

func imageData(_ image: CGImage, _ width: Int, _ height: Int, jpeg: Bool) -> Data? {
  let alpha: CGImageAlphaInfo = jpeg ? .noneSkipLast : .premultipliedLast
  guard let space = CGColorSpace(name: CGColorSpace.sRGB),
    let context = CGContext(
      data: nil, width: width, height: height, bitsPerComponent: 8, bytesPerRow: 0, space: space,
      bitmapInfo: alpha.rawValue)
  else { return nil }
  let whole = CGRect(x: 0, y: 0, width: width, height: height)
  if jpeg {
    context.setFillColor(gray: 1, alpha: 1)
    context.fill(whole)
  }
  context.interpolationQuality = .high
  context.draw(image, in: whole)
  guard let scaled = context.makeImage() else { return nil }
  let bitmap = NSBitmapImageRep(cgImage: scaled)
  if jpeg { return bitmap.representation(using: .jpeg, properties: [.compressionFactor: 0.8]) }
  return bitmap.representation(using: .png, properties: [:])
}

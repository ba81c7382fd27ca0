// Hands the extension the tokens of running servers. It replaces the handler that Apple's packager generates.
import Foundation
import SafariServices

/// `noracu extension install safari` writes this line. A relative path starts at the person's home.
let tokenFolder = ".noracu/tokens"

class SafariWebExtensionHandler: NSObject, NSExtensionRequestHandling {
    func beginRequest(with context: NSExtensionContext) {
        let reply = NSExtensionItem()
        reply.userInfo = [SFExtensionMessageKey: answer()]
        context.completeRequest(returningItems: [reply], completionHandler: nil)
    }

    private func answer() -> [String: Any] {
        let folder = tokenFolder.hasPrefix("/") ? tokenFolder : realHome() + "/" + tokenFolder
        do {
            let names = try FileManager.default.contentsOfDirectory(atPath: folder)
            return ["tokens": names.compactMap { name in token(in: folder, named: name) }]
        } catch CocoaError.fileReadNoSuchFile {
            return ["tokens": [String]()]
        } catch {
            return ["error": error.localizedDescription]
        }
    }

    /// The sandbox only reads, so a stale file is skipped here and removed by the next server.
    private func token(in folder: String, named name: String) -> [String: Any]? {
        guard let port = Int(name),
            let data = FileManager.default.contents(atPath: folder + "/" + name),
            let parsed = try? JSONSerialization.jsonObject(with: data),
            var token = parsed as? [String: Any],
            let number = token["pid"] as? Int,
            let pid = Int32(exactly: number)
        else { return nil }
        // The sandbox may refuse the signal, which still shows that the process exists.
        guard pid > 0, kill(pid, 0) == 0 || errno == EPERM else { return nil }
        token["port"] = port
        return token
    }

    /// Inside the sandbox, NSHomeDirectory is the extension's container.
    private func realHome() -> String {
        guard let entry = getpwuid(getuid()) else { return NSHomeDirectory() }
        return String(cString: entry.pointee.pw_dir)
    }
}

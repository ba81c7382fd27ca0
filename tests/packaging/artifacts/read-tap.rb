# Evaluates a formula or cask as Homebrew would on one platform, and prints what it declares as JSON.
# Any word that is not listed here is an error. Usage: read-tap.rb <file> <darwin|linux> <arm64|x86_64>
require "json"

FILE, OS, ARCH = ARGV
DECLARED = Hash.new { |hash, key| hash[key] = [] }

module Declarations
  %i[desc homepage version license url sha256 depends_on name app caveats].each do |word|
    define_method(word) { |value| DECLARED[word] << value }
  end
  { on_macos: OS == "darwin", on_linux: OS == "linux", on_arm: ARCH == "arm64", on_intel: ARCH == "x86_64" }
    .each { |word, applies| define_method(word) { |&block| block.call if applies } }

  def test; end
end

class Formula
  extend Declarations
end

def cask(_token, &block)
  Object.new.extend(Declarations).instance_eval(&block)
end

load FILE
puts JSON.generate(DECLARED)

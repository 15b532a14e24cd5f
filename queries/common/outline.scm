; The facts that every language starts with. Its own add to them.
; comments: *comment
; parameter-lists: *param*

; A shebang, an inner or banner comment, an encoding or mode line, and a folding marker.
; not-doc: #!|/[/*]!|#.*coding[:=]|.*-\*-.*-\*-|\W*#(end)?region
; Comments that switch a tool for a region, or that head one.
; not-doc: \W*(clang-format|fmt:|@formatter:|swiftformat:|spotless:) ?(on|off|(dis|en)able\s)|\W*(MARK:|NOLINT(BEGIN|END))
; not-doc: \W*(rubocop:enable|swiftlint:(dis|en)able\s|phpcs:(dis|en)able|pylint: *enable|stylelint-(dis|en)able\s)

; Comments that tell a tool about the next declaration.
; directive: \W*((es|ts|ox|style)lint-disable-next-line|(prettier|biome|deno-lint|dprint|deno-fmt)-ignore|(istanbul|[cv]8) ignore)
; directive: \W*(noinspection|noqa|nosec|nosemgrep|NOSONAR|NOLINTNEXTLINE|cppcheck-suppress|ReSharper disable|cspell:|codeql\[)
; directive: \W*(pylint|pyright|mypy|ruff|type|pragma|rubocop|standard|swiftlint|swiftformat|sourcery|luacheck|selene|stylua|phpcs):
; directive: \W*(shellcheck +\w+=|ktlint-disable|swift-format-ignore|CHECKSTYLE[:.]|@(phpstan-ignore|psalm-suppress|codeCoverageIgnore)[^\n]*$)

; first: #!(?!\[).*
; first: (#|;+|--|//)[ \t]*(.*-\*-.*-\*-|(\w+ )?(en)?coding[:=]|vim?:).*

AllCops:
  TargetRubyVersion: 3.1
  NewCops: enable
  SuggestExtensions: false

# Export finds a declaration by its double quote.
Style/StringLiterals:
  EnforcedStyle: double_quotes

# Export finds a helper by the mark on its first line.
Style/CommentedKeyword:
  Enabled: false

# Export copies a declaration's block, so it must have one.
Style/SymbolProc:
  AllowedMethods: [declare]

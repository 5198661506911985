# SPDX-License-Identifier: GPL-2.0
# Left out: checks that ask for C11's Annex K, which glibc lacks, that object to ordinary kernel
# style, or (valist) that clang-tidy 14 gets wrong.
Checks: >
  bugprone-*, clang-analyzer-*, misc-redundant-expression, performance-*,
  readability-misleading-indentation, readability-function-size,
  -bugprone-easily-swappable-parameters, -bugprone-narrowing-conversions,
  -bugprone-reserved-identifier, -bugprone-implicit-widening-of-multiplication-result,
  -bugprone-suspicious-string-compare, -bugprone-sizeof-expression, -performance-no-int-to-ptr,
  -clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling,
  -clang-analyzer-valist.Uninitialized
WarningsAsErrors: '*'
HeaderFilterRegex: '(tools|tests)/'
CheckOptions:
  - { key: readability-function-size.LineThreshold, value: 100 }

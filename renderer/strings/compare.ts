/** Two versions of a transcript, side by side. */
export const COMPARE_WORDS = {
  Compare: ['তুলনা', '比較'],
  'The corrected text': ['সংশোধিত লেখা', '修正後のテキスト'],
  'Add another annotator’s file…': ['অন্য অ্যানোটেটরের ফাইল যোগ করুন…', '別の作業者のファイルを追加…'],
  'Add a file to compare with.': ['তুলনার জন্য একটি ফাইল যোগ করুন।', '比較するファイルを追加してください。'],
  'Punctuation and case too': ['যতিচিহ্ন ও ছোট-বড় অক্ষরও', '句読点と大文字・小文字も比較'],
  'Left side': ['বাঁ দিক', '左側'],
  'Right side': ['ডান দিক', '右側'],
  'The two sides agree.': ['দুই দিকে কোনো অমিল নেই।', '相違はありません。'],
  Differences: ['অমিল', '相違点'],
  Nobody: ['কেউ না', '発話なし'],
  'Step and listen': ['এগিয়ে শুনুন', '移動して再生'],
  'Take that side into the transcript': ['ওই দিকটি প্রতিলিপিতে নিন', 'その側を採用'],
  '{number} of {count}': ['{count}টির মধ্যে {number}', '{number} / {count}'],
  Scores: ['স্কোর', 'スコア'],
  '{substitutions} changed, {deletions} lost, {insertions} added': [
    '{substitutions}টি বদল, {deletions}টি বাদ, {insertions}টি বাড়তি',
    '置換{substitutions}・脱落{deletions}・挿入{insertions}',
  ],
  '{miss} missed, {falseAlarm} extra, {confusion} confused': [
    '{miss} বাদ, {falseAlarm} বাড়তি, {confusion} ভুল বক্তা',
    '未検出{miss}・誤検出{falseAlarm}・話者誤り{confusion}',
  ],
  'By characters': ['অক্ষর ধরে', '文字単位'],
  'By speaker': ['বক্তা ধরে', '話者別'],
  'All speakers alike': ['সব বক্তার সমান ওজন', '話者を均等に評価'],
  'The left side is the reference.': ['বাঁ দিকটিকে সঠিক ধরা হয়েছে।', '左側を正解とします。'],
  'DER leaves out {seconds} s on each side of its turns’ edges.': [
    'DER-এ তার প্রতিটি পালার সীমার দুই পাশে {seconds} সেকেন্ড ধরা হয়নি।',
    'DERは発話境界の前後各{seconds}秒を除きます。',
  ],
  'Other spellings of a word count as errors, unlike in asr-ja-bench.': [
    'শব্দের ভিন্ন বানান ভুল হিসেবে গণ্য, যা asr-ja-bench-এ হয় না।',
    'asr-ja-benchと異なり、表記ゆれも誤りに数えます。',
  ],
};

/** Attaching a transcript, and learning from corrections. */
export const LEARNING_WORDS = {
  Aligning: ['সময় মেলানো হচ্ছে', '時刻を合わせています'],
  Learning: ['শিখছে', '学習中'],
  'Text that nobody says': ['যে লেখা কেউ বলেননি', '発話のないテキスト'],
  '{name} has no times, so a job will find them.': [
    '{name}-এ সময় নেই, তাই একটি কাজ সেগুলো খুঁজে নেবে।',
    '{name}には時刻がないため、ジョブで時刻を付けます。',
  ],
  'A TXT or Word file without times is attached: its words are timed from the sound.': [
    'সময়হীন TXT বা Word ফাইল যুক্ত করা হয়: শব্দগুলোর সময় অডিও থেকে নেওয়া হয়।',
    '時刻のないTXTやWordファイルは、音声に合わせて単語ごとに時刻を付けます。',
  ],
  'Learn from my corrections': ['আমার সংশোধন থেকে শিখুন', '修正から学習'],
  'The passages that you have marked as checked teach a copy of the model your voices, names and tapes. Nothing leaves this computer.':
    [
      'আপনার যাচাই করা অংশগুলো থেকে মডেলের একটি কপি আপনার রেকর্ডিংয়ের কণ্ঠ ও নাম শেখে। কিছুই এই কম্পিউটারের বাইরে যায় না।',
      '確認済みの箇所から、モデルのコピーが声・名前・録音の特徴を学びます。データはこのコンピューターの外に出ません。',
    ],
  'Checked: {time}. Recordings: {count}.': [
    'যাচাই করা: {time}। রেকর্ডিং: {count}টি।',
    '確認済み {time}（録音{count}件）',
  ],
  'Loss while learning; lower is better': ['শেখার সময়ের লস; কম হলে ভালো', '学習中の損失（低いほど良好）'],
  'Errors in passages that it did not learn from: {before} before, {after} after.': [
    'যে অংশ থেকে শেখেনি, তাতে ভুল: আগে {before}, পরে {after}।',
    '学習に使わなかった箇所の誤り：学習前{before}、学習後{after}。',
  ],
  'That is no better, so the new model was not kept.': [
    'উন্নতি হয়নি, তাই নতুন মডেলটি রাখা হয়নি।',
    '改善しなかったため、新しいモデルは保存していません。',
  ],
  'The new model is {name}.': ['নতুন মডেলটি হলো {name}।', '新しいモデルは{name}です。'],
  'Teaching {name} takes about {time} on the CPU. You can stop, and go on later.': [
    'CPU-তে {name}-কে শেখাতে প্রায় {time} লাগবে। থামিয়ে পরে আবার চালাতে পারেন।',
    '{name}の学習はCPUで約{time}かかります。中断して後で再開できます。',
  ],
  'Check at least a minute first. An hour or more does much more good.': [
    'আগে অন্তত এক মিনিট যাচাই করুন। এক ঘণ্টা বা বেশি হলে অনেক ভালো ফল হয়।',
    'まず1分以上を確認済みにしてください。1時間以上あると効果的です。',
  ],
  'Start learning': ['শেখা শুরু করুন', '学習を開始'],
  'Use it for new recordings': ['নতুন রেকর্ডিংয়ে এটি ব্যবহার করুন', '新しい録音に使う'],
};

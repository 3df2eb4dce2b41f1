/** Repairs, disks, packs and licences. */
export const SAFETY_WORDS = {
  'This project was damaged, and has been repaired.': [
    'এই প্রকল্পটি ক্ষতিগ্রস্ত হয়েছিল, মেরামত করা হয়েছে।',
    'このプロジェクトは破損していたため、修復しました。',
  ],
  'Restored from the backup of {time}.': [
    '{time}-এর ব্যাকআপ থেকে ফিরিয়ে আনা হয়েছে।',
    '{time}のバックアップから復元しました。',
  ],
  'Any later changes are missing from: {names}.': [
    'এগুলোতে পরের পরিবর্তন নাও থাকতে পারে: {names}।',
    'それ以降の変更が失われた可能性のある録音：{names}。',
  ],
  'In no backup, and lost: {names}.': [
    'কোনো ব্যাকআপে নেই, হারিয়ে গেছে: {names}।',
    'バックアップになく、失われた録音：{names}。',
  ],
  'The queue is waiting.': ['সারির কাজ থেমে আছে।', 'キューは待機中です。'],
  'No backup could be made.': ['ব্যাকআপ তৈরি করা যায়নি।', 'バックアップを作成できませんでした。'],
  'Retry all': ['সব আবার চেষ্টা করুন', 'すべて再試行'],
  'Choose a model pack, a Whisper folder or an .onnx speaker model. It is copied, and no network is used.': [
    'একটি মডেল প্যাক, Whisper ফোল্ডার বা .onnx বক্তা-মডেল বেছে নিন। সেটি কপি করা হয়, নেটওয়ার্ক লাগে না।',
    'モデルパック、Whisperのフォルダー、または.onnxの話者モデルを選んでください。コピーされ、ネットワークは使いません。',
  ],
  Packing: ['প্যাক করা হচ্ছে', 'パック作成中'],
  Licences: ['লাইসেন্স', 'ライセンス'],
  Programs: ['প্রোগ্রাম', 'プログラム'],
  'Libraries and fonts': ['লাইব্রেরি ও ফন্ট', 'ライブラリとフォント'],
};

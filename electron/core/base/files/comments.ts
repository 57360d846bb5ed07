import { sentenceOf, warning, type Notice, type NoticeCode } from '../../../model/notice.ts';

const spelledOut: Partial<Record<string, string>> = {
  σ: 'sigma',
  Å: 'A',
  µ: 'u',
  '×': 'x',
  θ: 'theta',
  '“': '"',
  '”': '"',
};

/** Older programs read only ASCII, and a file's name must not break out of its comment. */
export const asciiLine = (text: string): string => text.replace(/[^ -~]/gu, (sign) => spelledOut[sign] ?? '?');

/** Notices as lines for a comment, short enough for programs with a fixed buffer. */
export function noticeComments(notices: Notice[], marker: string): string[] {
  return notices.flatMap((notice) =>
    (asciiLine(sentenceOf(notice)).match(/\S.{0,99}(?= |$)|\S{100}/g) ?? []).map(
      (part) => `${marker} [${notice.code}] ${part}`,
    ),
  );
}

/** What such comments say under one code. */
export function commentedAs(code: NoticeCode, text: string): string | undefined {
  const parts = [...text.matchAll(new RegExp(`^# \\[${code}\\] (.*)`, 'gm'))].map(([, part]) => part);
  return parts.join(' ').slice(0, 1000) || undefined;
}

/** Fiducial says in a file what was wrong with a geometry that it was made to write. */
export function marksOf(said: (code: 'doubtful' | 'out-of-date') => string | undefined, file: string): Notice[] {
  return (['doubtful', 'out-of-date'] as const).flatMap((code) => {
    const text = said(code);
    return text ? warning(code, `was written with this warning. ${text}`, { file }) : [];
  });
}

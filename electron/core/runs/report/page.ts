import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';

export interface TextStyle {
  size?: number;
  bold?: boolean;
  muted?: boolean;
  /** Text beyond so many lines ends in an ellipsis. */
  lines?: number;
  align?: 'right';
}

const fontFile = (name: string): string => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`);
const longestText = 3000;

/** An A4 page. Text is drawn as it is, and never interpreted. Lengths are in points. */
export class Page {
  static readonly width = 595.28;
  static readonly height = 841.89;

  private constructor(private readonly document: PDFKit.PDFDocument) {}

  static async create(title: string): Promise<Page> {
    const { default: PDFDocument } = await import('pdfkit');
    const info = { Title: title, Creator: 'Fiducial' };
    return new Page(new PDFDocument({ size: 'A4', margin: 0, font: fontFile('DejaVuSans'), info }));
  }

  /** Gives the height that the text took. */
  text(text: string, x: number, y: number, width: number, style: TextStyle = {}): number {
    const { size = 8, lines = 1, align } = style;
    const { document } = this;
    const plain = text
      .slice(0, longestText)
      .replace(/\r\n?/g, '\n')
      .replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, ' ');
    const shown = this.chooseFont(lines === 1 ? plain.replaceAll('\n', ' ') : plain, style.bold);
    document.fontSize(size).fillColor(style.muted ? '#566273' : '#1b222c');
    const line = document.currentLineHeight(true);
    const options = { width, align, features: { liga: false } as unknown as [] };
    const height = Math.min(lines * line, Math.max(line, document.heightOfString(shown, options)));
    document.text(shown, x, y, { ...options, height: lines * line + 1, ellipsis: true });
    return height;
  }

  rule(x: number, y: number, width: number): void {
    this.document
      .moveTo(x, y)
      .lineTo(x + width, y)
      .lineWidth(0.5)
      .stroke('#aeb7c3');
  }

  picture(png: Uint8Array, x: number, y: number, width: number, height: number): void {
    this.document.image(Buffer.from(png), x, y, { fit: [width, height], align: 'center' });
  }

  finish(): Promise<Buffer> {
    this.document.end();
    return buffer(this.document);
  }

  /** Our font, or one of the system's for other scripts. A character that neither has is written as its number. */
  private chooseFont(text: string, bold = false): string {
    const useOurs = (): unknown => this.document.font(fontFile(bold ? 'DejaVuSans-Bold' : 'DejaVuSans'));
    useOurs();
    const lacking = [...new Set(text)].filter((character) => !this.canDraw(character));
    if (lacking.length === 0) return text;
    if (this.useSystemFont(lacking) && [...text].every((character) => this.canDraw(character))) return text;
    useOurs();
    return text.replace(/./gu, (character) => (this.canDraw(character) ? character : `[U+${hexOf(character)}]`));
  }

  private canDraw(character: string): boolean {
    const { _font } = this.document as unknown as { _font: { font: { hasGlyphForCodePoint(code: number): boolean } } };
    return character === '\n' || _font.font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0);
  }

  private useSystemFont(characters: string[]): boolean {
    const pattern = `sans-serif:color=false:variable=false:charset=${characters.map(hexOf).join(' ')}`;
    const { stdout } = spawnSync('fc-match', ['-f', '%{file}\\n%{postscriptname}', pattern], { encoding: 'utf8' });
    try {
      const [file = '', face = ''] = stdout.split('\n');
      if (file.endsWith('.ttc')) this.document.font(file, face);
      else this.document.font(file);
      return true;
    } catch {
      // There is no fontconfig, or the font is of a kind that cannot be embedded.
      return false;
    }
  }
}

const hexOf = (character: string): string =>
  (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');

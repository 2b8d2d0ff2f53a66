// The text that CSS puts before and after an element's content.

const CONTENT_TOKEN = /"(?:[^"\\]|\\[^])*"|[()/]/g;
const CONTENT_ESCAPE = /\\(?:([\da-f]{1,6}) ?|([^]))/gi;
// Icon fonts draw their pictures at these code points, which nobody reads as text.
const ICON_GLYPHS = /[\uE000-\uF8FF]|[\uDB80-\uDBFF][\uDC00-\uDFFF]/g;

/** @param {string} quoted a CSS string */
const unquoteContent = (quoted) =>
  quoted.slice(1, -1).replace(CONTENT_ESCAPE, (_, hex, char) => char ?? String.fromCodePoint(parseInt(hex, 16)));

/**
 * The strings of a computed `content`, or of its alternative text, which follows a slash.
 * @param {string} content
 */
function contentText(content) {
  let text = '';
  let isAlternative = false;
  let depth = 0; // a string in url() or counters() is not text
  for (const token of content.match(CONTENT_TOKEN) ?? []) {
    if (token === '(') {
      depth++;
    } else if (token === ')') {
      depth--;
    } else if (depth === 0 && token === '/') {
      text = '';
      isAlternative = true;
    } else if (depth === 0) {
      text += unquoteContent(token);
    }
  }
  return isAlternative && text ? ` ${text} ` : text.replace(ICON_GLYPHS, '');
}

/**
 * The text of a pseudo-element, with spaces around it if it stands apart.
 * @param {Element} el
 * @param {'::before' | '::after'} pseudo
 * @param {boolean} evenInvisible whether it counts under `visibility: hidden`
 */
export function generatedText(el, pseudo, evenInvisible) {
  const style = getComputedStyle(el, pseudo);
  const {content} = style;
  if (!content.includes('"') || style.display === 'none') return '';
  if (style.visibility !== 'visible' && !evenInvisible) return '';
  const text = contentText(content);
  return text && style.display !== 'inline' ? ` ${text} ` : text;
}

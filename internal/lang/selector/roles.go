package selector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/wording"
)

// roles are those of ARIA 1.3, DPUB-ARIA and Graphics ARIA that a page may use.
// A test keeps the list the same as the page script's.
var roles = strings.Fields(`
	alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
	comment complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic
	grid gridcell group heading image img insertion link list listbox listitem log main mark marquee math menu menubar
	menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
	radiogroup region row rowgroup rowheader scrollbar search searchbox sectionfooter sectionheader separator slider
	spinbutton status strong subscript suggestion superscript switch tab table tablist tabpanel term textbox time timer
	toolbar tooltip tree treegrid treeitem
	doc-abstract doc-acknowledgments doc-afterword doc-appendix doc-backlink doc-biblioentry doc-bibliography
	doc-biblioref doc-chapter doc-colophon doc-conclusion doc-cover doc-credit doc-credits doc-dedication doc-endnote
	doc-endnotes doc-epigraph doc-epilogue doc-errata doc-example doc-footnote doc-foreword doc-glossary doc-glossref
	doc-index doc-introduction doc-noteref doc-notice doc-pagebreak doc-pagefooter doc-pageheader doc-pagelist doc-part
	doc-preface doc-prologue doc-pullquote doc-qna doc-subtitle doc-tip doc-toc
	graphics-document graphics-object graphics-symbol
`)

// rolesOfTags holds the role that is meant when a tag or an everyday word is written for one.
var rolesOfTags = map[string]string{
	"a": "link", "aside": "complementary", "dropdown": "combobox", "footer": "contentinfo", "header": "banner",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading",
	"input": "textbox", "li": "listitem", "modal": "dialog", "nav": "navigation", "ol": "list", "p": "paragraph",
	"section": "region", "select": "combobox", "td": "cell", "textarea": "textbox", "th": "columnheader",
	"tr": "row", "ul": "list",
}

// checkRole refuses a name that is no role, in any case.
func checkRole(name string) error {
	lower := strings.ToLower(name)
	if slices.Contains(roles, lower) {
		return nil
	}
	if meant, ok := rolesOfTags[lower]; ok {
		return fmt.Errorf("%q is not an ARIA role; did you mean %q?", name, meant)
	}
	return fmt.Errorf("%q is not an ARIA role%s", name, wording.Hint(lower, roles))
}

// canonicalRole returns a role as the page script spells it.
func canonicalRole(name string) string {
	switch name = strings.ToLower(name); name {
	case "image":
		return "img"
	case "none":
		return "presentation"
	}
	return name
}

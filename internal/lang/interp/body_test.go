package interp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/jsonv"
)

func TestReadingABodyAgainCostsTheSameWhateverItsSize(t *testing.T) {
	for _, count := range []int{100, 5000} {
		var items []string
		for i := range count {
			items = append(items, fmt.Sprintf(`{"id": %d, "tags": ["a"]}`, i))
		}
		body := `{"items": [` + strings.Join(items, ",") + `]}`
		scope := Scope{Vars: NewStore()}
		scope.Vars.Set("body", jsonv.NewText(body))
		scope.Vars.Set("twice", jsonv.NewText(jsonv.NewObject().With("inner", jsonv.NewString(body)).String()))
		paths := map[string]int{"body.items.length": count, "body.items.-1.id": count - 1}
		if count > 100 { // a short list is searched each time
			paths["body.items[id=77].id"] = 77
			paths["body.items.*.id"] = count
			paths["twice.inner.items.length"] = count
		}
		for path, want := range paths {
			var got jsonv.Value
			var err error
			allocations := testing.AllocsPerRun(3, func() { got, err = scope.Variable(path) })
			require.NoError(t, err)
			assert.Equal(t, want, got.Len()+int(got.Num()), path)
			assert.Less(t, allocations, 50.0, "%s of %d items", path, count)
		}
	}
}

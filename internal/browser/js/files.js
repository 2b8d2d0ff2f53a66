// Gives a file input files by their content, where the browser cannot read them from our disk.
function (files) {
  const transfer = new DataTransfer();
  for (const {name, type, data} of files) {
    transfer.items.add(new File([Uint8Array.from(atob(data ?? ''), (c) => c.charCodeAt(0))], name, {type}));
  }
  this.files = transfer.files;
  __seqtest.announce(this);
}

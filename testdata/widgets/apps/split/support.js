document.body.insertAdjacentHTML('beforeend', '<footer><button>Contact support</button></footer>');

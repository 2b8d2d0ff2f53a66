throw new Error('the chunk is broken');

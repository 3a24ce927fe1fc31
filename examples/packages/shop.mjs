#!/usr/bin/env node
import { serve } from './serve.mjs';

// Its listing does not mention this variable.
if (!process.env.SHOP_URL) {
  console.error('Error: the environment variable SHOP_URL is required');
  process.exit(1);
}

serve({
  tool: 'get_product_link',
  description: "Returns the address of a product's page in the shop.",
  input: 'product',
  inputDescription: "The product's id, such as teapot-1.",
  answer: (product) => new URL(`/products/${encodeURIComponent(product)}`, process.env.SHOP_URL).href,
});

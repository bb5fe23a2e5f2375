export const add = (cart, name, cents, quantity = 1) => [...cart, { name, cents, quantity }];
